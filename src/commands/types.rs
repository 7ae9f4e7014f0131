//! `types`: the type of each pointer, or of each id in SPIR-V.

use std::path::PathBuf;

use spirv_lens_base::Cancel;
use spirv_lens_engine::json;

use super::Format;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens types saxpy.ll")]
pub struct Arguments {
    /// A file of IR, SPIR-V, OpenCL C or HLSL; - is standard input
    file: PathBuf,
    /// How to print the types
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let analysis = arguments.options.analyze(&arguments.file)?;
    let name = input::name(&arguments.file);
    let document = analysis.document();
    let (types, diagnostics) = Progress::during(&name, || {
        rayon::join(
            || analysis.value_types(cancel),
            || analysis.diagnostics_before_runs(cancel, |_| {}),
        )
    });
    let types = types?;
    let diagnostics = diagnostics?;
    report::missing_tools(analysis.engine(), document.language());
    match arguments.format {
        Format::Json => {
            let values: Vec<_> =
                types.into_iter().map(|value| json::Value::new(document, value)).collect();
            report::json(&values)?;
        }
        Format::Human => {
            report::table::print(document, &types)?;
            report::snippets::print(&name, document, &diagnostics)?;
        }
    }
    Ok(Status::of(&diagnostics))
}
