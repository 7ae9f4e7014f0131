//! Decides what a file is compiled or validated for.

mod asm;
mod flags;
mod ir;
mod resolution;

use spirv_lens_lit::Pick;

pub(crate) use self::asm::header_version;
pub(crate) use self::resolution::{FlagSource, Resolution};
use crate::document::{Document, Syntax};
use crate::project::config::Config;
use crate::project::options::Options;

/// `part` is the name that the document has as a part of a `split-file` test.
pub(crate) fn resolve(
    document: &Document,
    part: Option<&str>,
    options: &Options,
    config: &Config,
) -> Resolution {
    let run_lines = document.run_lines();
    let pick = Pick { number: options.run_line, part };
    match &document.syntax {
        Syntax::Ir(module) => ir::resolve(module, &run_lines, pick, &options.target, config),
        Syntax::Assembly(module) => asm::resolve(module, &run_lines, pick, &options.target, config),
    }
}
