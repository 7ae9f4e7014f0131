//! The options of every command that reads a file.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use spirv_lens_base::{Environment, Extensions, OptLevel, TargetChoice, Triple};
use spirv_lens_engine::{
    Analysis, Device, Engine, Extras, Language, Limits, Options, Program, check_temporary_folder,
};

use crate::{input, report};

#[derive(Args)]
#[command(
    next_help_heading = "Target (else from the file's RUN line, its triple, or spirv-lens.toml)"
)]
struct TargetOptions {
    /// The triple to compile for [default: spirv64]
    #[arg(long)]
    triple: Option<Triple>,
    /// Extensions to enable, as for llc: +SPV_KHR_bfloat16,+SPV_INTEL_subgroups or all
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    spirv_ext: Option<Extensions>,
    /// The optimisation level, 0 to 3 [default: 0, and for clang 2 in OpenCL and 3 in HLSL]
    #[arg(short = 'O', value_name = "LEVEL")]
    opt_level: Option<OptLevel>,
    /// The environment to validate for [default: the triple's Vulkan version, else spv1.6]
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
    /// The Vulkan device that has to load the module: VP_KHR_roadmap_2022, _2024 or _2026,
    /// vulkan1.0 to vulkan1.4, or a profile file such as `vulkaninfo --json` writes
    #[arg(long, value_name = "NAME_OR_FILE", value_parser = device)]
    device: Option<Arc<Device>>,
    /// Which of the file's RUN lines for llc or spirv-as to read [default: 1]
    #[arg(long, value_name = "N")]
    run_line: Option<NonZeroUsize>,
    /// A further argument for llc, as in --llc-arg=-verify-machineinstrs; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    llc_arg: Vec<String>,
    /// A further argument for spirv-val, as in --validator-flag=--scalar-block-layout; may be
    /// repeated
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    validator_flag: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Source files (.cl, .clcpp and .hlsl)")]
struct SourceOptions {
    /// Take source files too when searching a folder
    #[arg(long)]
    sources: bool,
    /// The entry point of a shader that has several [default: main, else the first]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// A further argument for clang, as in --clang-arg=-DN=4; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    clang_arg: Vec<String>,
    /// The clang that compiles them [default: $SPIRV_LENS_CLANG, else that of llc's release]
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Tools")]
pub struct ToolPaths {
    /// The llc to run [default: $SPIRV_LENS_LLC, else the newest with the SPIR-V target]
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// The spirv-as to run [default: $SPIRV_LENS_SPIRV_AS, else the newest]
    #[arg(long, value_name = "PATH")]
    spirv_as: Option<PathBuf>,
    /// The spirv-val to run [default: $SPIRV_LENS_SPIRV_VAL, else the newest]
    #[arg(long, value_name = "PATH")]
    spirv_val: Option<PathBuf>,
}

impl ToolPaths {
    /// The path that an option gives for `program`.
    pub fn of(&self, program: Program) -> Option<&Path> {
        match program {
            Program::Llc => self.llc.as_deref(),
            Program::SpirvAs => self.spirv_as.as_deref(),
            Program::SpirvVal => self.spirv_val.as_deref(),
            Program::Clang | Program::Translator | Program::SpirvLink => None,
        }
    }
}

#[derive(Args)]
pub struct EngineOptions {
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    source: SourceOptions,
    #[command(flatten)]
    tools: ToolPaths,
    /// What compiles IR: llc, llc-21, clang, llvm-spirv, or the path of one [default: llc, else
    /// clang]
    #[arg(long, value_name = "NAME", conflicts_with = "no_backend")]
    pub backend: Vec<PathBuf>,
    /// How long one run of a tool may take [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How much memory one run of a tool may take; 0 for no limit [default: 4096]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// Run no tool: only the built-in analysis
    #[arg(long)]
    no_backend: bool,
    /// Do not run the IR and its SPIR-V to look for wrong code
    #[arg(long)]
    no_run: bool,
}

impl EngineOptions {
    pub fn options(&self) -> anyhow::Result<Options> {
        anyhow::ensure!(self.backend.len() <= 1, "only `compare` takes more than one --backend");
        Ok(Options { backend: self.backend.first().cloned(), ..self.options_without_backend() })
    }

    pub fn options_without_backend(&self) -> Options {
        let TargetOptions { triple, spirv_ext, opt_level, target_env, run_line, llc_arg, .. } =
            &self.target;
        Options {
            target: TargetChoice {
                triple: triple.clone(),
                opt_level: *opt_level,
                extensions: spirv_ext.clone(),
                environment: target_env.clone(),
                llc_flags: llc_arg.clone(),
            },
            run_line: run_line.map(NonZeroUsize::get),
            backend: None,
            llc: self.tools.llc.clone(),
            spirv_as: self.tools.spirv_as.clone(),
            spirv_val: self.tools.spirv_val.clone(),
            limits: Limits::default().with(self.timeout, self.memory),
            no_backend: self.no_backend,
        }
    }

    /// An engine with `options`, and with what the command line says besides those.
    pub fn engine_with(&self, options: Options) -> Arc<Engine> {
        Engine::new(options).with_extras(Extras {
            validator_flags: self.target.validator_flag.clone(),
            device: self.target.device.clone(),
            clang: self.source.clang.clone(),
            clang_arguments: self.source.clang_arg.clone(),
            entry: self.source.entry.clone(),
            no_run: self.no_run,
            ..Extras::default()
        })
    }

    /// Whether the search of a folder is to find source files.
    pub fn takes_sources(&self) -> bool {
        self.source.sources
    }

    /// Whether an option says how a module is compiled or validated.
    pub fn chooses_target(&self) -> bool {
        let options = self.options_without_backend();
        options.target != TargetChoice::default()
            || options.run_line.is_some()
            || !self.target.validator_flag.is_empty()
            || self.target.device.is_some()
    }

    /// Fails if no tool can be run, or if the user named one that will not do.
    pub fn engine(&self) -> anyhow::Result<Arc<Engine>> {
        let engine = self.unchecked_engine()?;
        match engine.unusable() {
            Some(error) => Err(error.into()),
            None => Ok(engine),
        }
    }

    /// As [`Self::engine`], but llc does not matter if all the files are named as SPIR-V is.
    pub fn engine_for(&self, files: &[PathBuf]) -> anyhow::Result<Arc<Engine>> {
        if files.iter().any(|file| Language::of_path(file) != Some(Language::Assembly)) {
            return self.engine();
        }
        let engine = self.unchecked_engine()?;
        match engine.unusable_for(Language::Assembly) {
            Some(error) => Err(error.into()),
            None => Ok(engine),
        }
    }

    /// Reads one file. Only the tools that its language needs have to do.
    pub fn analyze(&self, path: &Path) -> anyhow::Result<Analysis> {
        Ok(self.analyze_function(path, None)?.0)
    }

    /// The same, with the symbol of the `function` that the user has named.
    pub fn analyze_function(
        &self,
        path: &Path,
        function: Option<&str>,
    ) -> anyhow::Result<(Analysis, Option<String>)> {
        let (analysis, symbol) =
            input::analyze_function(&self.unchecked_engine()?, path, function)?;
        if let Some(error) = analysis.engine().unusable_for(analysis.document().language()) {
            return Err(error.into());
        }
        report::clang_command(analysis.document());
        Ok((analysis, symbol))
    }

    /// One whose tools have not been looked at yet.
    fn unchecked_engine(&self) -> anyhow::Result<Arc<Engine>> {
        if !self.no_backend {
            ensure_tools_can_run()?;
        }
        Ok(self.engine_with(self.options()?))
    }
}

pub fn ensure_tools_can_run() -> anyhow::Result<()> {
    check_temporary_folder().context("cannot run any tool")
}

fn device(name: &str) -> Result<Arc<Device>, String> {
    Device::load(name, Path::new("")).map(Arc::new).map_err(|error| error.cause().to_string())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a number of seconds above 0, up to a week";
    let Ok(seconds) = text.parse() else { return Err(EXPECTED) };
    Limits::time_from_seconds(seconds).ok_or(EXPECTED)
}
