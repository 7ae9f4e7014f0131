//! Checks a `.spvasm` or a `.spv` file.

mod affected;
mod facts;
mod reports;
mod view;

pub(super) use self::reports::{merged_reports, provisional_reports};
pub(crate) use self::view::Asm;
pub(super) use self::view::State;
