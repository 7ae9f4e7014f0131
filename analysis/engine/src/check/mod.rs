//! Finds a file's faults: by the rules at once, and by the tools when asked.
//!
//! A [`File`] has one [`Part`] for each of its modules, which is one unless it is a `split-file`
//! test. [`Ir`] and [`Asm`] are a part seen as its language, and are what the features work on.

mod asm;
mod cached;
mod diagnose;
pub(crate) mod execution;
mod expected;
mod experiments;
mod extension;
mod file;
mod fix;
mod incremental;
mod ir;
mod levels;
mod merge;
mod names;
mod new_errors;
mod part;
mod report;
mod revision;
mod source;
mod subject;

pub(crate) use self::asm::Asm;
pub(crate) use self::diagnose::{Depth, built_in_reports, preview_reports, reports};
pub(crate) use self::experiments::has_faults_to_try;
pub(crate) use self::file::File;
pub(crate) use self::fix::apply_fixes;
pub(crate) use self::ir::{Became, Ir, Prefetched};
pub(crate) use self::levels::at_its_level;
pub(crate) use self::names::is_builtin;
pub use self::names::readable_name;
pub(crate) use self::part::{Part, View};
pub(crate) use self::report::{Report, diagnostics_of};
pub(crate) use self::revision::Replacement;
