//! The three kinds of backend behind one interface: llc, a clang that has the target, and the
//! Khronos translator.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use spirv_lens_base::Target;

use crate::message::ToolMessage;
use crate::process::{Ending, Finished};
use crate::{Backend, Error, Program, Tool};

impl Backend {
    /// The flags that select the target.
    pub fn flags(&self) -> Vec<String> {
        let Target { triple, opt_level, extensions, llc_flags, .. } = &self.target;
        let extensions = (!extensions.is_empty()).then(|| format!("--spirv-ext={extensions}"));
        let for_llvm = extensions.clone().into_iter().chain(llc_flags.clone());
        match self.compiler.program {
            Program::Clang => {
                let own =
                    format!("-cc1 -triple {triple} -x ir -O{opt_level} -disable-llvm-passes -w");
                own.split(' ')
                    .map(str::to_owned)
                    .chain(for_llvm.flat_map(|flag| ["-mllvm".to_owned(), flag]))
                    .collect()
            }
            Program::Translator => Vec::from_iter(extensions),
            _ => [format!("-mtriple={triple}"), format!("-O{opt_level}")]
                .into_iter()
                .chain(for_llvm)
                .collect(),
        }
    }

    /// The shell command that writes the SPIR-V of `file` to standard output. `name` spells each
    /// program.
    pub fn command(&self, file: &str, name: impl Fn(&Tool) -> String) -> String {
        let words =
            [name(&self.compiler)].into_iter().chain(self.flags()).collect::<Vec<_>>().join(" ");
        match (self.compiler.program, &self.compiler.assembler) {
            (_, Some(assembler)) => format!("{} {file} -o - | {words} - -o -", name(assembler)),
            (Program::Clang, _) => format!("{words} -emit-obj {file} -o -"),
            _ => format!("{words} -filetype=obj {file} -o -"),
        }
    }

    /// Whether it is LLVM's own backend, whose passes can be watched.
    pub fn has_passes(&self) -> bool {
        self.compiler.program != Program::Translator
    }

    /// `extra` are flags as llc takes them. Without `-filetype=obj` among them, the output is text.
    pub(crate) fn run_compiler(&self, text: &str, extra: &[&str]) -> Result<Arc<Finished>, Error> {
        let flags = self.flags();
        let mut arguments: Vec<&str> = flags.iter().map(String::as_str).collect();
        let (mut input, bitcode) = (text.as_bytes(), self.assemble(text)?);
        match (self.compiler.program, &bitcode) {
            (_, Some(bitcode)) if bitcode.ending != Ending::Exited(0) => return Ok(bitcode.clone()),
            (_, Some(bitcode)) => input = &bitcode.stdout,
            (Program::Clang, _) => {
                let (is_binary, others): (Vec<&str>, Vec<&str>) =
                    extra.iter().partition(|&&flag| flag == BINARY);
                arguments.push(if is_binary.is_empty() { "-S" } else { "-emit-obj" });
                arguments.extend(others.into_iter().flat_map(|flag| ["-mllvm", flag]));
            }
            _ => arguments.extend(extra),
        }
        arguments.extend(["-o", "-", "-"]);
        let finished = self.runner.run(&self.compiler, &arguments, input)?;
        match ToolMessage::refused_option(&finished) {
            Some(refusal) => Err(Error::Options(format!(
                "{} refuses `{}`: {refusal}",
                self.compiler,
                flags.join(" ")
            ))),
            None => Ok(finished),
        }
    }

    /// The translator reads bitcode, and takes its triple from there.
    fn assemble(&self, text: &str) -> Result<Option<Arc<Finished>>, Error> {
        static TRIPLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)^[ \t]*target[ \t]+triple[ \t]*=[ \t]*"[^"\n]*""#)
                .expect("valid pattern")
        });
        let Some(assembler) = &self.compiler.assembler else { return Ok(None) };
        let triple = &self.target.triple;
        if triple.is_vulkan() {
            return Err(Error::Options(format!(
                "{} translates kernels only, and `{triple}` is for a shader",
                self.compiler
            )));
        }
        let architecture = if triple.pointer_bits() == 32 { "spir" } else { "spir64" };
        let rest = triple
            .to_string()
            .split_once('-')
            .map_or("unknown-unknown".to_owned(), |(_, rest)| rest.to_owned());
        // On the first line, so that the others keep their numbers.
        let text =
            format!("target triple = \"{architecture}-{rest}\" {}", TRIPLE.replace_all(text, ""));
        self.runner.run(assembler, &["-o", "-", "-"], text.as_bytes()).map(Some)
    }
}

/// The flag that asks for a binary.
pub(crate) const BINARY: &str = "-filetype=obj";
