//! `format`: lays out SPIR-V assembly.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use spirv_lens_base::Rewrite;
use spirv_lens_engine::{Engine, Options};

use crate::status::Status;
use crate::{fix, input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens format blur.spvasm --write")]
pub struct Arguments {
    /// A .spvasm file, or a .spv file to disassemble; - is standard input
    file: PathBuf,
    /// Change the file, and print nothing
    #[arg(long, conflicts_with = "check")]
    write: bool,
    /// Print nothing, and exit with 1 if the file would change
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    ensure!(
        !input::is_source(&arguments.file),
        "{} is source code, and only SPIR-V assembly is formatted; clang-format does that",
        arguments.file.display()
    );
    let engine = Engine::new(Options::default());
    let document = input::read(&engine, &arguments.file)?;
    let name = input::name(&arguments.file);
    let after = document
        .formatted()
        .with_context(|| format!("{name} is LLVM IR, and only SPIR-V assembly is formatted"))?;
    let before = document.text().to_string();
    if arguments.check {
        return Ok(if before == after { Status::Clean } else { Status::ErrorsFound });
    }
    if !arguments.write {
        report::text(&after)?;
    } else if before != after {
        ensure!(!document.is_disassembly(), "--write cannot change a binary");
        ensure!(document.path.is_some(), "--write needs a file, and cannot change standard input");
        fix::write(&Rewrite { path: arguments.file.clone(), before, after })
            .with_context(|| format!("cannot format {name}"))?;
    }
    Ok(Status::Clean)
}
