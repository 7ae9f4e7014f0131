//! `doctor`: the tools that are found, and how to get the others.

use std::io::{self, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::{FileCheck, Program, Tool};

use crate::options::{ToolPaths, ensure_tools_can_run};
use crate::report;
use crate::report::style::{DIM, ERROR, GOOD, HEADING};
use crate::status::Status;

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens doctor --llc build/bin/llc")]
pub struct Arguments {
    #[command(flatten)]
    tools: ToolPaths,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    ensure_tools_can_run()?;
    let mut out = report::stdout();
    let mut status = Status::Clean;
    writeln!(out, "{HEADING}spirv-lens{HEADING:#} {}", env!("CARGO_PKG_VERSION"))?;
    for program in Program::ALL {
        let found = program.find(arguments.tools.of(program));
        write!(out, "\n{HEADING}{}{HEADING:#}: ", program.name())?;
        match &found {
            Ok(tool) => writeln!(out, "{GOOD}{tool}{GOOD:#} at {}", path_of(tool))?,
            Err(error) => {
                if let Some(purpose) = only_needed_for(program) {
                    writeln!(out, "not found; it is only needed {purpose}")?;
                } else {
                    status = Status::ErrorsFound;
                    writeln!(out, "{ERROR}missing{ERROR:#}")?;
                }
                writeln!(out, "  {}.", printable(&error.to_string()))?;
            }
        }
        print_other_copies(&mut out, program, found.as_ref().ok())?;
    }
    print_file_check(&mut out, Program::Llc.find(arguments.tools.of(Program::Llc)).ok())?;
    out.flush()?;
    Ok(status)
}

fn print_file_check(out: &mut impl Write, llc: Option<Tool>) -> io::Result<()> {
    write!(out, "\n{HEADING}FileCheck{HEADING:#}: ")?;
    match FileCheck::find(llc.as_ref()) {
        Ok(found) => {
            writeln!(out, "{GOOD}found{GOOD:#} at {}", printable(&found.path.to_string_lossy()))
        }
        Err(remedy) => {
            writeln!(out, "not found; it is only needed for `test`\n  {}.", printable(&remedy))
        }
    }
}

fn print_other_copies(
    out: &mut impl Write,
    program: Program,
    in_use: Option<&Tool>,
) -> io::Result<()> {
    let search = program.search(true);
    for other in &search.capable {
        if Some(other) != in_use {
            writeln!(out, "  {DIM}also found: {other} at {}{DIM:#}", path_of(other))?;
        }
    }
    for cause in &search.rejected {
        writeln!(out, "  {DIM}passed over: {}{DIM:#}", printable(cause))?;
    }
    Ok(())
}

fn path_of(tool: &Tool) -> String {
    printable(&tool.path.to_string_lossy()).into_owned()
}

/// `None` for a program that everyone needs.
fn only_needed_for(program: Program) -> Option<&'static str> {
    match program {
        Program::Clang => Some("for OpenCL C and HLSL, and as another backend"),
        Program::Translator => Some("as another backend, and for --round-trip"),
        Program::SpirvLink => Some("for --link"),
        Program::Llc | Program::SpirvAs | Program::SpirvVal => None,
    }
}
