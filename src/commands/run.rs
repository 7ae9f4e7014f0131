//! `run`: runs one function on the user's own input, on both sides.

use std::path::PathBuf;

use spirv_lens_base::Cancel;
use spirv_lens_engine::run::Request;
use spirv_lens_engine::{Verdict, json};

use super::Format;
use super::run_input::RunInput;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

#[derive(clap::Args)]
#[command(
    after_help = "Example: spirv-lens run scale.ll --group-size 4 --arg data=1,2,3,4 --arg factor=0.5"
)]
pub struct Arguments {
    /// A file of IR, SPIR-V, OpenCL C or HLSL; - is standard input
    file: PathBuf,
    /// The function to run [default: the only entry point]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    input: RunInput,
    /// How many invocations a subgroup or wave has, from 1 to 128
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=128))]
    subgroup_size: u32,
    /// Take and give a denormal float as zero in arithmetic, as most GPUs do
    #[arg(long)]
    flush_denormals: bool,
    /// After how many operations on scalars, over all invocations, to give up
    #[arg(long, value_name = "N", default_value_t = 100_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    /// Print long buffers in full
    #[arg(long)]
    all: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let mut request = Request {
        function: None,
        groups: arguments.input.groups.unwrap_or([1; 3]),
        group_size: arguments.input.group_size,
        subgroup_size: arguments.subgroup_size,
        flushes_denormals: arguments.flush_denormals,
        steps: arguments.steps,
        arguments: arguments.input.arguments()?,
    };
    let (analysis, function) =
        arguments.options.analyze_function(&arguments.file, arguments.function.as_deref())?;
    request.function = function;
    let name = input::name(&arguments.file);
    let outcome = match Progress::during(&name, || analysis.run(&request, cancel)) {
        Ok(outcome) => outcome,
        Err(error) => {
            let Some((heading, choices)) = error.choices() else { return Err(error.into()) };
            report::error(&error);
            report::run::choices(heading, choices)?;
            return Ok(Status::Incomplete);
        }
    };
    if let Some(warning) = &outcome.warning {
        report::warning(warning);
    }
    let status =
        if outcome.verdict == Verdict::Differs { Status::ErrorsFound } else { Status::Clean };
    match arguments.format {
        Format::Human => report::run::print(&name, analysis.document(), &outcome, arguments.all)?,
        Format::Json => report::json(&json::Run::new(&name, analysis.document(), outcome))?,
    }
    Ok(status)
}
