//! The log: which tools were run, and what became of each prediction. The other crates emit the
//! events with `tracing`, and this file decides whether they are written, and where.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fmt};

use anyhow::{Context, bail};
use spirv_lens_base::printable;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Registry, reload};

const LEVEL_VARIABLE: &str = "SPIRV_LENS_LOG";
const FILE_VARIABLE: &str = "SPIRV_LENS_LOG_FILE";
/// The names of all our crates start with this. Libraries have events too, which are left out.
const OUR_CRATES: &str = "spirv_lens";

/// Empty until the log is first turned on, so that a run without a log pays nothing for it.
static LOG: OnceLock<Log> = OnceLock::new();

struct Log {
    filter: reload::Handle<Targets, Registry>,
    is_on_stderr: bool,
}

/// Turns the log on if `SPIRV_LENS_LOG` asks for it.
pub fn start() -> anyhow::Result<()> {
    set_level(level_of_variable()?)
}

/// As [`start`], for a command that draws on the whole terminal. A log that would be written over
/// the drawing goes to a temporary file, whose path is returned.
pub fn start_off_screen() -> anyhow::Result<Option<PathBuf>> {
    let level = level_of_variable()?;
    let would_be_on_screen =
        level != LevelFilter::OFF && chosen_path().is_none() && io::stderr().is_terminal();
    if !would_be_on_screen {
        set_level(level)?;
        return Ok(None);
    }
    let temporary = tempfile::Builder::new().prefix("spirv-lens-").suffix(".log").tempfile();
    let (file, path) = temporary.context("cannot make a file for the log")?.keep()?;
    install(level, Some(file))?;
    Ok(Some(path))
}

/// Follows the editor's setting `log`. The variable still counts, and the more detailed of the two
/// wins: an editor also sends `off` for a user who has never touched the setting.
pub fn apply_setting(setting: &str) -> anyhow::Result<()> {
    let level = parse_level("the setting `log`", setting)?;
    set_level(level.max(level_of_variable()?))
}

pub fn is_on_stderr() -> bool {
    LOG.get().is_some_and(|log| log.is_on_stderr)
}

fn level_of_variable() -> anyhow::Result<LevelFilter> {
    let value = env::var_os(LEVEL_VARIABLE).unwrap_or_default();
    parse_level(LEVEL_VARIABLE, &value.to_string_lossy())
}

/// `origin` says where the value comes from, for the error.
fn parse_level(origin: &str, value: &str) -> anyhow::Result<LevelFilter> {
    match value {
        "" | "off" => Ok(LevelFilter::OFF),
        "info" => Ok(LevelFilter::INFO),
        "debug" => Ok(LevelFilter::DEBUG),
        _ => bail!("{origin} is `{value}`, but must be `off`, `info` or `debug`"),
    }
}

fn set_level(level: LevelFilter) -> anyhow::Result<()> {
    match LOG.get() {
        Some(log) => Ok(log.filter.reload(filter(level))?),
        None if level == LevelFilter::OFF => Ok(()),
        None => install(level, open_chosen_file()?),
    }
}

fn filter(level: LevelFilter) -> Targets {
    Targets::new().with_target(OUR_CRATES, level)
}

fn chosen_path() -> Option<PathBuf> {
    let path = env::var_os(FILE_VARIABLE)?;
    if path.is_empty() { None } else { Some(path.into()) }
}

/// Appends, so that a server and a command can share one file.
fn open_chosen_file() -> anyhow::Result<Option<File>> {
    let Some(path) = chosen_path() else { return Ok(None) };
    let file = File::options().create(true).append(true).open(&path).with_context(|| {
        format!("cannot write the log to {}, which {FILE_VARIABLE} names", path.display())
    })?;
    Ok(Some(file))
}

/// Sends the events to `file`, or to standard error without one.
fn install(level: LevelFilter, file: Option<File>) -> anyhow::Result<()> {
    let is_on_stderr = file.is_none();
    let writer = match file {
        Some(file) => BoxMakeWriter::new(file),
        None => BoxMakeWriter::new(io::stderr),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .fmt_fields(format::debug_fn(write_field).delimited(" "))
        .with_writer(writer);
    let (filter, handle) = reload::Layer::new(filter(level));
    tracing_subscriber::registry().with(filter).with(lines).try_init()?;
    LOG.get_or_init(|| Log { filter: handle, is_on_stderr });
    Ok(())
}

/// A value may quote the user's file. Without its control characters it can neither steer a
/// terminal nor start a line of its own.
fn write_field(out: &mut format::Writer, field: &Field, value: &dyn fmt::Debug) -> fmt::Result {
    if field.name() != "message" {
        write!(out, "{field}=")?;
    }
    out.write_str(&printable(&format!("{value:?}")))
}
