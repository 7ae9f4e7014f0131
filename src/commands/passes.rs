//! `passes`: what each pass of the backend changes.

use std::path::PathBuf;

use anyhow::ensure;
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Analysis, Error, Language, Place, json};

use super::Format;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens passes saxpy.ll --line 13")]
pub struct Arguments {
    /// A file of IR, OpenCL C or HLSL; - is standard input
    file: PathBuf,
    /// Follow only this line
    #[arg(long, value_name = "N", conflicts_with = "function")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// Only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Keep the numbers that llc prints for enumerants, extended instructions and names
    #[arg(long)]
    raw: bool,
    /// How to print the steps
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let (analysis, function) =
        arguments.options.analyze_function(&arguments.file, arguments.function.as_deref())?;
    let name = input::name(&arguments.file);
    ensure!(analysis.document().language() == Language::Ir, Error::NotIr);
    let functions = chosen_functions(arguments.line, function.as_deref(), &analysis)?;
    ensure!(!functions.is_empty(), "{name} defines no function");
    let mut status = Status::Clean;
    let mut in_json = Vec::new();
    for function in functions {
        let passes = Progress::during(&name, || analysis.passes(function, cancel))?;
        if passes.steps.iter().any(|step| step.failure.is_some()) {
            status = Status::ErrorsFound;
        }
        match arguments.format {
            Format::Human => report::passes::print(&passes, arguments.line, arguments.raw)?,
            Format::Json => in_json.push(json::Passes::new(passes)),
        }
    }
    if arguments.format == Format::Json {
        report::json(&in_json)?;
    }
    Ok(status)
}

/// The function that an option names, or else each one that has a body.
fn chosen_functions<'a>(
    line: Option<u32>,
    function: Option<&'a str>,
    analysis: &Analysis,
) -> anyhow::Result<Vec<Place<'a>>> {
    if let Some(line) = line {
        let offset = input::offset_of_line(analysis.document(), line)?;
        return Ok(vec![Place::Offset(offset)]);
    }
    if let Some(name) = function {
        return Ok(vec![Place::Name(name)]);
    }
    let outline = analysis.outline();
    let with_blocks = outline.iter().filter(|entry| !entry.children.is_empty());
    Ok(with_blocks.map(|function| Place::Offset(function.name_span.start)).collect())
}
