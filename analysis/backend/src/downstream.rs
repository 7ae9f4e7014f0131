//! The tools that a module meets after the backend: the translator on its way back to IR, llvm-dis
//! and spirv-link.

use crate::error::Error;
use crate::message;
use crate::process::Finished;
use crate::runner::Runner;
use crate::tools::Tool;

/// What a tool wrote, or what it said instead. The outer error is for a tool that could not run.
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
        let environment = format!("--spirv-target-env={naming}");
        let run = self.run_on_files(translator, &["-r", &environment, "-o", "-"], &[binary])?;
        if !run.has_succeeded() {
            return Ok(Err(complaint(translator, &run)));
        }
        self.disassemble(translator, &run.stdout)
    }

    /// The text of LLVM bitcode, by the llvm-dis that belongs to `compiler`.
    pub fn disassemble(&self, compiler: &Tool, bitcode: &[u8]) -> Product<String> {
        let Some(disassembler) = compiler.companion("llvm-dis") else {
            let major = compiler.version.major();
            return Ok(Err(format!("there is no llvm-dis of LLVM {major}; install it")));
        };
        let run = self.run(&disassembler, &["-o", "-", "-"], bitcode)?;
        if !run.has_succeeded() {
            return Ok(Err(complaint(compiler, &run)));
        }
        if run.stdout.is_empty() {
            return Ok(Err("there is no module in it".to_owned()));
        }
        Ok(Ok(String::from_utf8_lossy(&run.stdout).into_owned()))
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
        if run.has_succeeded() {
            return Ok(Ok(run.stdout));
        }
        let failure = message::read_linker(linker.program, &run);
        Ok(Err(LinkFailure { words: linker.quote(failure.clause()), symbols: failure.symbols }))
    }
}

/// What a tool that has failed said, as a note.
fn complaint(tool: &Tool, run: &Finished) -> String {
    tool.quote(message::read_compiler(tool.program, run).clause())
}
