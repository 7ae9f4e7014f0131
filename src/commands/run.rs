//! `run`: runs one function on the user's own input, on both sides.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use spirv_lens_base::Cancel;
use spirv_lens_engine::run::{Argument, Request, Values};
use spirv_lens_engine::{Verdict, json};

use super::Format;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

const LARGEST_FILE: u64 = 64 << 20;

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
    /// The values of a parameter, global or resource, as in a=1,2,0*100, or its bytes, as in
    /// a=@FILE. NAME may be a position from 1, or SET:BINDING. What is not given is zero
    #[arg(long = "arg", value_name = "NAME=VALUES", value_parser = assignment)]
    arguments: Vec<(String, String)>,
    /// How many groups to run
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = sizes)]
    groups: [u32; 3],
    /// How many invocations a group has [default: the module's own size, else 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = sizes)]
    group_size: Option<[u32; 3]>,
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
        groups: arguments.groups,
        group_size: arguments.group_size,
        subgroup_size: arguments.subgroup_size,
        flushes_denormals: arguments.flush_denormals,
        steps: arguments.steps,
        arguments: arguments.arguments.iter().map(argument).collect::<Result<_, _>>()?,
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

fn argument((name, values): &(String, String)) -> anyhow::Result<Argument> {
    let values = match values.strip_prefix('@') {
        Some(path) => {
            Values::Bytes(read(path).with_context(|| format!("--arg {name}: cannot read {path}"))?)
        }
        None => Values::List(values.clone()),
    };
    Ok(Argument { name: name.clone(), values })
}

fn read(path: &str) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= LARGEST_FILE,
        "it is larger than {} MiB, which is the limit",
        LARGEST_FILE >> 20
    );
    Ok(bytes)
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, values)) if !name.is_empty() => Ok((name.to_owned(), values.to_owned())),
        _ => Err("expected NAME=1,2,3 or NAME=@FILE"),
    }
}

fn sizes(text: &str) -> Result<[u32; 3], &'static str> {
    const EXPECTED: &str = "expected up to three numbers from 1 to 4294967295, as in 8,8";
    let mut sizes = [1; 3];
    for (index, number) in text.split(',').enumerate() {
        match (sizes.get_mut(index), number.trim().parse()) {
            (Some(size), Ok(number @ 1..)) => *size = number,
            _ => return Err(EXPECTED),
        }
    }
    Ok(sizes)
}
