//! One installed program.

use std::fmt;
use std::path::PathBuf;
use std::time::SystemTime;

use super::program::Program;

/// A program that has answered `--version` as it should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    pub program: Program,
    pub path: PathBuf,
    pub version: Version,
    /// For the translator, which reads only bitcode, the llvm-as of its LLVM.
    pub(crate) assembler: Option<Box<Tool>>,
}

/// A release, such as `23.0.0git`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub(super) numbers: Vec<u32>,
    pub(super) text: String,
}

impl Tool {
    /// The time and the size of the executable, which change when it is built again.
    pub fn stamp(&self) -> Option<(SystemTime, u64)> {
        let file = self.path.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    }

    /// What a RUN line calls it: `llc` for `/usr/bin/llc-22`.
    pub fn plain_name(&self) -> String {
        // The translator's llvm-as is a `Tool` of the translator's `Program` too. Only the real
        // translator has an assembler.
        let is_llvm_as = self.program == Program::Translator && self.assembler.is_none();
        let name = if is_llvm_as { "llvm-as" } else { self.program.name() };
        name.to_owned()
    }

    /// What the tool said, as a note: `llc (LLVM 22.1.8): cannot select…`.
    pub fn quote(&self, words: &str) -> String {
        let program = self.program.name();
        let release = self.release();
        if words.is_empty() {
            format!("{program} ({release}) was stopped")
        } else {
            format!("{program} ({release}): {words}")
        }
    }

    fn release(&self) -> String {
        let project = if self.program.is_compiler() { "LLVM" } else { "SPIRV-Tools" };
        format!("{project} {}", self.version)
    }
}

/// `LLVM 22.1.8`, `clang 23.1.3`, `llvm-spirv 19.1.7` or `SPIRV-Tools 2026.4`.
impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.program {
            Program::Clang | Program::Translator => {
                write!(f, "{} {}", self.program.name(), self.version)
            }
            _ => f.write_str(&self.release()),
        }
    }
}

impl Version {
    pub fn major(&self) -> u32 {
        self.numbers.first().copied().unwrap_or(0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
