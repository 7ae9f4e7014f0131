use std::io::Write;

use spirv_lens_engine::Program;

use crate::options::ToolPaths;
use crate::report::{self, style};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    tools: ToolPaths,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let (mut out, mut status) = (report::stdout(), Status::Clean);
    let (heading, dim, good, bad) = (style::HEADING, style::DIM, style::GOOD, style::ERROR);
    writeln!(out, "{heading}spirv-lens{heading:#} {}", env!("CARGO_PKG_VERSION"))?;
    let ToolPaths { llc, spirv_as, spirv_val } = &arguments.tools;
    for (program, chosen) in
        Program::ALL.into_iter().zip([llc, spirv_as, spirv_val, &None, &None, &None])
    {
        let found = program.find(chosen.as_deref());
        write!(out, "\n{heading}{}{heading:#}: ", program.name())?;
        match &found {
            Ok(tool) => writeln!(
                out,
                "{good}{tool}{good:#} at {}",
                style::printable(&tool.path.to_string_lossy())
            )?,
            Err(error) => {
                match optional_for(program) {
                    Some(purpose) => writeln!(out, "not found; it is only needed {purpose}")?,
                    None => {
                        status = Status::ErrorsFound;
                        writeln!(out, "{bad}missing{bad:#}")?;
                    }
                }
                writeln!(out, "  {}.", style::printable(&error.to_string()))?;
            }
        }
        let search = program.search(true);
        for other in search.capable.iter().filter(|&other| found.as_ref() != Ok(other)) {
            writeln!(
                out,
                "  {dim}also found: {other} at {}{dim:#}",
                style::printable(&other.path.to_string_lossy())
            )?;
        }
        for cause in &search.rejected {
            writeln!(out, "  {dim}passed over: {}{dim:#}", style::printable(cause))?;
        }
    }
    out.flush()?;
    Ok(status)
}

fn optional_for(program: Program) -> Option<&'static str> {
    match program {
        Program::Clang => Some("as another backend"),
        Program::Translator => Some("as another backend, and for --round-trip"),
        Program::SpirvLink => Some("for --link"),
        _ => None,
    }
}
