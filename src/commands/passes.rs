use std::path::PathBuf;

use anyhow::ensure;
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Error, Language, Passes, Place, json};

use super::Format;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .ll file; - is standard input
    file: PathBuf,
    /// Follow only this line
    #[arg(long, value_name = "N", conflicts_with = "function", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// Only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// How to print the steps
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let analysis = input::analyze(&arguments.options.engine()?, &arguments.file)?;
    let (name, text) = (input::name(&arguments.file), analysis.document().text());
    ensure!(analysis.document().language() == Language::Ir, Error::NotIr);
    let places: Vec<Place> = match (arguments.line, &arguments.function) {
        (Some(line), _) => vec![Place::Offset(input::offset_of_line(text, line)?)],
        (_, Some(function)) => vec![Place::Name(function)],
        _ => analysis
            .outline()
            .iter()
            .filter(|entry| !entry.children.is_empty())
            .map(|entry| Place::Offset(entry.name_span.start))
            .collect(),
    };
    ensure!(!places.is_empty(), "{name} defines no function");
    let (mut status, mut in_json) = (Status::Clean, Vec::new());
    for place in places {
        let passes: Passes = Progress::during(&name, || analysis.passes(place, cancel))?;
        if passes.steps.iter().any(|step| step.failure.is_some()) {
            status = Status::ErrorsFound;
        }
        match arguments.format {
            Format::Human => report::passes::print(&passes, arguments.line)?,
            Format::Json => in_json.push(json::Passes::new(passes)),
        }
    }
    if arguments.format == Format::Json {
        report::json(&in_json)?;
    }
    Ok(status)
}
