//! The tools that a module meets after the backend: the translator on its way back, spirv-link, and
//! llvm-dis.

use crate::message::ToolMessage;
use crate::process::{Ending, Finished};
use crate::{Error, Runner, Tool};

/// What a tool wrote, or what it said instead.
pub type Product<T> = Result<Result<T, String>, Error>;

/// Why spirv-link has refused its modules.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkFailure {
    /// What it said, as a note.
    pub words: String,
    /// The imports and exports that it names.
    pub symbols: Vec<String>,
}

impl Runner {
    /// The IR that `llvm-spirv -r` makes of a binary. `naming` is its `--spirv-target-env`.
    pub fn translate_back(
        &self,
        translator: &Tool,
        binary: &[u8],
        naming: &str,
    ) -> Product<String> {
        let run = self.run_on_files(
            translator,
            &["-r", &format!("--spirv-target-env={naming}"), "-o", "-"],
            &[binary],
        )?;
        match product(translator, &run) {
            Ok(bitcode) => self.disassemble(translator, &bitcode),
            Err(words) => Ok(Err(words)),
        }
    }

    /// The text of LLVM bitcode, by the llvm-dis that belongs to `compiler`.
    pub fn disassemble(&self, compiler: &Tool, bitcode: &[u8]) -> Product<String> {
        let Some(disassembler) = compiler.companion("llvm-dis") else {
            return Ok(Err(format!(
                "there is no llvm-dis of LLVM {}; install it",
                compiler.version.major()
            )));
        };
        let run = self.run(&disassembler, &["-o", "-", "-"], bitcode)?;
        let text = product(compiler, &run).map(|text| String::from_utf8_lossy(&text).into_owned());
        Ok(text.and_then(|text| {
            if text.is_empty() { Err("there is no module in it".to_owned()) } else { Ok(text) }
        }))
    }

    /// What spirv-link makes of the `binaries`, or what it says instead.
    pub fn link(&self, linker: &Tool, binaries: &[&[u8]], flags: &[&str]) -> Product<Vec<u8>> {
        Ok(self.link_modules(linker, binaries, flags)?.map_err(|failure| failure.words))
    }

    /// What spirv-link makes of the `binaries`, or why it refuses them.
    #[doc(hidden)]
    pub fn link_modules(
        &self,
        linker: &Tool,
        binaries: &[&[u8]],
        flags: &[&str],
    ) -> Result<Result<Vec<u8>, LinkFailure>, Error> {
        let arguments = [flags, &["--use-highest-version", "-o", "-"]].concat();
        let run = self.run_on_files(linker, &arguments, binaries)?;
        if run.ending == Ending::Exited(0) {
            return Ok(Ok(run.stdout));
        }
        let message = ToolMessage::of_compiler(linker.program, &run);
        let words = linker.quote(message.clause());
        Ok(Err(LinkFailure { words, symbols: message.quoted_symbols() }))
    }
}

fn product(tool: &Tool, run: &Finished) -> Result<Vec<u8>, String> {
    if run.ending == Ending::Exited(0) {
        Ok(run.stdout.clone())
    } else {
        Err(tool.quote(ToolMessage::of_compiler(tool.program, run).clause()))
    }
}
