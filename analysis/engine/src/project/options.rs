use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirv_lens_backend::{Limits, Program};
use spirv_lens_base::TargetChoice;
use spirv_lens_device::Device;

/// What the user asks for, on the command line or in an editor's settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub target: TargetChoice,
    /// Which of the file's RUN lines for the tool to read, from 1.
    pub run_line: Option<usize>,
    /// An llc, a clang or an llvm-spirv, by its name or its path. It wins over `llc`.
    pub backend: Option<PathBuf>,
    pub llc: Option<PathBuf>,
    pub spirv_as: Option<PathBuf>,
    pub spirv_val: Option<PathBuf>,
    pub limits: Limits,
    /// Start no process.
    pub no_backend: bool,
}

/// Further options. [`Options`] is released with public fields, and so cannot get more.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    /// Arguments for spirv-val, as the user has given them.
    pub validator_flags: Vec<String>,
    /// The Vulkan device that modules have to load on.
    pub device: Option<Arc<Device>>,
    /// The clang that compiles source files.
    pub clang: Option<PathBuf>,
    /// Further arguments for it, as the user has given them.
    pub clang_arguments: Vec<String>,
    /// The entry point to compile in a shader's source.
    pub entry: Option<String>,
    /// An editor's source files get no diagnostics.
    pub no_sources: bool,
    /// An editor shows the values of a run as hints.
    pub shows_values: bool,
    /// The names of the editor's settings that have a value.
    pub set_by_editor: Vec<String>,
    /// Do not run the IR and its SPIR-V when checking.
    pub no_run: bool,
    /// Features of lit that the machine has, besides those that are found.
    pub features: Vec<String>,
    /// Do not ask FileCheck what the checks that pass have matched, since asking slows it down.
    pub no_matches: bool,
}

impl Options {
    /// The program that the user has named for this job.
    pub fn chosen(&self, program: Program) -> Option<&Path> {
        match program {
            Program::Llc => self.llc.as_deref(),
            Program::SpirvAs => self.spirv_as.as_deref(),
            Program::SpirvVal => self.spirv_val.as_deref(),
            _ => None,
        }
    }
}
