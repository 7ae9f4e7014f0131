//! The three kinds of backend behind one interface: llc, a clang that has the target, and the
//! Khronos translator.

use std::sync::Arc;

use spirv_lens_base::{Extensions, Target};
use spirv_lens_llvm::with_line_feeds;

use crate::backend::Backend;
use crate::error::Error;
use crate::message;
use crate::patterns::patterns;
use crate::process::{Finished, as_shell_word};
use crate::tools::{Program, Tool};

/// llc's flag that asks for a binary. Without it, the output is text.
pub(crate) const BINARY: &str = "-filetype=obj";

patterns! {
    TRIPLE_LINE = r#"(?m)^[ \t]*target[ \t]+triple[ \t]*=[ \t]*"[^"\n]*""#;
}

impl Backend {
    /// The flags that select the target.
    pub fn flags(&self) -> Vec<String> {
        let Target { triple, opt_level, extensions, llc_flags, .. } = &self.target;
        let mut backend_flags = Vec::new();
        if self.compiler.program == Program::Translator {
            return Vec::from_iter(translator_extensions(extensions));
        }
        if !extensions.is_empty() {
            backend_flags.push(format!("--spirv-ext={extensions}"));
        }
        backend_flags.extend_from_slice(llc_flags);

        if self.compiler.program == Program::Clang {
            let own = format!("-cc1 -triple {triple} -x ir -O{opt_level} -disable-llvm-passes -w");
            let mut flags: Vec<String> = own.split(' ').map(str::to_owned).collect();
            for flag in backend_flags {
                flags.extend(["-mllvm".to_owned(), flag]);
            }
            return flags;
        }
        let mut flags = vec![format!("-mtriple={triple}"), format!("-O{opt_level}")];
        flags.extend(backend_flags);
        flags
    }

    /// The shell command that writes the SPIR-V of `file` to standard output. `name` spells each
    /// program.
    pub fn command(&self, file: &str, name: impl Fn(&Tool) -> String) -> String {
        let mut words = vec![name(&self.compiler)];
        words.extend(self.flags().iter().map(|flag| as_shell_word(flag)));
        let compiler = words.join(" ");
        if let Some(assembler) = &self.compiler.assembler {
            return format!("{} {file} -o - | {compiler} - -o -", name(assembler));
        }
        let binary = if self.compiler.program == Program::Clang { "-emit-obj" } else { BINARY };
        format!("{compiler} {binary} {file} -o -")
    }

    /// Whether it is LLVM's own backend, whose passes can be watched.
    pub fn has_passes(&self) -> bool {
        self.compiler.program != Program::Translator
    }

    /// Runs the compiler on the IR in `text`. `extra` are flags as llc takes them, such as
    /// [`BINARY`]. The translator has none of those, and always writes a binary.
    pub(crate) fn run_compiler(&self, text: &str, extra: &[&str]) -> Result<Arc<Finished>, Error> {
        let text = &*with_line_feeds(text);
        if let Some(assembler) = &self.compiler.assembler {
            let assembled = self.assemble_for_translator(assembler, text)?;
            if !assembled.has_succeeded() {
                return Ok(assembled);
            }
            return self.run_with_target_flags(&[], &assembled.stdout);
        }
        if self.compiler.program == Program::Clang {
            return self.run_with_target_flags(&as_clang_flags(extra), text.as_bytes());
        }
        self.run_with_target_flags(extra, text.as_bytes())
    }

    fn run_with_target_flags(&self, extra: &[&str], input: &[u8]) -> Result<Arc<Finished>, Error> {
        let flags = self.flags();
        let mut arguments: Vec<&str> = flags.iter().map(String::as_str).collect();
        arguments.extend(extra);
        arguments.extend(["-o", "-", "-"]);
        let finished = self.runner.run(&self.compiler, &arguments, input)?;
        if let Some(reason) = message::refused_option(&finished) {
            let flags = flags.join(" ");
            return Err(Error::Options(format!("{} refuses `{flags}`: {reason}", self.compiler)));
        }
        Ok(finished)
    }

    /// The translator reads bitcode. It has no flag for the triple, so that goes into the text.
    fn assemble_for_translator(
        &self,
        assembler: &Tool,
        text: &str,
    ) -> Result<Arc<Finished>, Error> {
        let triple = &self.target.triple;
        if triple.is_vulkan() {
            return Err(Error::Options(format!(
                "{} translates kernels only, and `{triple}` is for a shader",
                self.compiler
            )));
        }
        let architecture = if triple.pointer_bits() == 32 { "spir" } else { "spir64" };
        let triple = triple.to_string();
        let vendor_and_system = triple.split_once('-').map_or("unknown-unknown", |(_, rest)| rest);
        let rest = TRIPLE_LINE.replace_all(text, "");
        // The new triple shares the first line, so that all lines keep their numbers.
        let text = format!("target triple = \"{architecture}-{vendor_and_system}\" {rest}");
        self.runner.run(assembler, &["-o", "-", "-"], text.as_bytes())
    }
}

/// The translator spells all extensions `+all`, and a later entry wins.
fn translator_extensions(extensions: &Extensions) -> Option<String> {
    let mut entries: Vec<&str> = extensions.entries().iter().map(String::as_str).collect();
    for entry in entries.iter_mut().filter(|entry| **entry == "all") {
        *entry = "+all";
    }
    entries.sort_by_key(|entry| entry.starts_with('-'));
    if entries.is_empty() { None } else { Some(format!("--spirv-ext={}", entries.join(","))) }
}

/// clang has its own flags for the kind of output, and hands the others on with `-mllvm`.
fn as_clang_flags<'a>(llc_flags: &[&'a str]) -> Vec<&'a str> {
    let mut flags = vec![if llc_flags.contains(&BINARY) { "-emit-obj" } else { "-S" }];
    for &flag in llc_flags {
        if flag != BINARY {
            flags.extend(["-mllvm", flag]);
        }
    }
    flags
}
