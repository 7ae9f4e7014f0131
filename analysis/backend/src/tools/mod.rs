//! The programs that are run, and what is known of each.

mod search;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use spirv_lens_base::Source;

pub use self::search::{Search, ToolError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Llc,
    SpirvAs,
    SpirvVal,
    Clang,
    /// The Khronos translator, `llvm-spirv`.
    Translator,
    SpirvLink,
}

/// A program that has answered `--version` as it should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    pub program: Program,
    pub path: PathBuf,
    pub version: Version,
    /// For the translator, the llvm-as of its LLVM.
    pub(crate) assembler: Option<Box<Tool>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: Vec<u32>,
    text: String,
}

impl Program {
    pub const ALL: [Self; 6] =
        [Self::Llc, Self::SpirvAs, Self::SpirvVal, Self::Clang, Self::Translator, Self::SpirvLink];

    /// The kind of backend that a name or a path stands for.
    pub fn of_backend(name: &Path) -> Self {
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        [Self::Clang, Self::Translator]
            .into_iter()
            .find(|program| name.contains(program.name()))
            .unwrap_or(Self::Llc)
    }

    pub fn source(self) -> Source {
        match self {
            Self::Llc => Source::Llc,
            Self::SpirvAs => Source::SpirvAs,
            Self::SpirvVal => Source::SpirvVal,
            Self::Clang => Source::Clang,
            Self::Translator => Source::Translator,
            Self::SpirvLink => Source::SpirvLink,
        }
    }

    pub fn name(self) -> &'static str {
        self.source().name()
    }

    pub fn is_compiler(self) -> bool {
        self.source().is_compiler()
    }

    /// The environment variable that names the program.
    pub fn variable(self) -> String {
        format!("SPIRV_LENS_{}", self.name().to_uppercase().replace('-', "_"))
    }

    pub fn remedy(self) -> String {
        let (name, variable) = (self.name(), self.variable());
        let spirv_tools = "a recent SPIRV-Tools (conda-forge's `spirv-tools`, `brew install spirv-tools` or the Vulkan SDK)";
        match self {
            Self::Llc => format!(
                "Install LLVM 20 or later (`apt install llvm-22`, `brew install llvm` or conda-forge's `llvm-tools`), \
                 or name an llc that has the SPIR-V target with --llc or {variable}"
            ),
            Self::Clang => format!(
                "Install clang 20 or later, or name one that has the SPIR-V target with --backend or {variable}"
            ),
            Self::Translator => format!(
                "Install the Khronos translator (conda-forge's `llvm-spirv`) and the llvm-as of the same LLVM, or name it with {variable}"
            ),
            Self::SpirvAs | Self::SpirvVal => {
                format!("Install {spirv_tools}, or name a {name} with --{name} or {variable}")
            }
            Self::SpirvLink => format!("Install {spirv_tools}, or name a {name} with {variable}"),
        }
    }
}

impl Tool {
    /// Changes when the program is built again.
    pub fn stamp(&self) -> Option<(SystemTime, u64)> {
        let file = self.path.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    }

    /// What a test calls it. The translator that has no assembler is that assembler.
    pub fn plain_name(&self) -> String {
        if self.program == Program::Translator && self.assembler.is_none() {
            "llvm-as"
        } else {
            self.program.name()
        }
        .to_owned()
    }

    /// What the tool said, as a note.
    pub fn quote(&self, words: &str) -> String {
        let (program, release) = (self.program.name(), self.release());
        if words.is_empty() {
            format!("{program} ({release}) was stopped")
        } else {
            format!("{program} ({release}): {words}")
        }
    }

    fn release(&self) -> String {
        format!(
            "{} {}",
            if self.program.is_compiler() { "LLVM" } else { "SPIRV-Tools" },
            self.version
        )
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
