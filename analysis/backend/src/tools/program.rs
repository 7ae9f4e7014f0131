//! The kinds of program that we know how to run.

use std::path::Path;

use spirv_lens_base::Source;

const RECENT_SPIRV_TOOLS: &str = "a recent SPIRV-Tools \
    (conda-forge's `spirv-tools`, `brew install spirv-tools` or the Vulkan SDK)";

/// A kind of program. An installed one is a [`Tool`](crate::Tool).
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

impl Program {
    pub const ALL: [Self; 6] =
        [Self::Llc, Self::SpirvAs, Self::SpirvVal, Self::Clang, Self::Translator, Self::SpirvLink];

    /// The kind of backend that a name or a path stands for: `Clang` for `/usr/bin/clang-22`, say.
    pub fn of_backend(name: &Path) -> Self {
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        [Self::Clang, Self::Translator]
            .into_iter()
            .find(|program| name.contains(program.name()))
            .unwrap_or(Self::Llc)
    }

    /// What a diagnostic from this program has for its source.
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

    /// The name of its executable, without a version.
    pub fn name(self) -> &'static str {
        self.source().name()
    }

    /// Whether it turns IR into SPIR-V.
    pub fn is_compiler(self) -> bool {
        self.source().is_compiler()
    }

    /// The environment variable that names the program, such as `SPIRV_LENS_SPIRV_VAL`.
    pub fn variable(self) -> String {
        format!("SPIRV_LENS_{}", self.name().to_uppercase().replace('-', "_"))
    }

    /// Tells the user how to get the program.
    pub fn remedy(self) -> String {
        let name = self.name();
        let variable = self.variable();
        match self {
            Self::Llc => format!(
                "Install LLVM 20 or later (`apt install llvm-22`, `brew install llvm` or \
                 conda-forge's `llvm-tools`), or name an llc that has the SPIR-V target with \
                 --llc or {variable}"
            ),
            Self::Clang => format!(
                "Install clang 20 or later, or name one that has the SPIR-V target with \
                 --backend or {variable}"
            ),
            Self::Translator => format!(
                "Install the Khronos translator (conda-forge's `llvm-spirv`) and the llvm-as of \
                 the same LLVM, or name it with {variable}"
            ),
            Self::SpirvAs | Self::SpirvVal => {
                format!(
                    "Install {RECENT_SPIRV_TOOLS}, or name a {name} with --{name} or {variable}"
                )
            }
            Self::SpirvLink => {
                format!("Install {RECENT_SPIRV_TOOLS}, or name a {name} with {variable}")
            }
        }
    }
}
