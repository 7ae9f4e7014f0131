//! Checks a module of IR.

mod affected;
mod facts;
mod prefetched;
mod reports;
mod view;

pub(crate) use self::prefetched::{Became, Prefetched};
pub(super) use self::reports::{merged_reports, provisional_reports};
pub(crate) use self::view::Ir;
pub(super) use self::view::State;
