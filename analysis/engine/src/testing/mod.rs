//! Lit tests: their verdict, why they fail, an editor's questions on their checks, and new checks.

mod ide;
mod listing;
mod outcome;
mod patterns;
mod run;
mod state;
mod update;
mod wording;

pub(crate) use self::ide::{completions, definition, highlights, hover, occurrences, rename};
pub(crate) use self::listing::{Listing, link_checks, nearest_line};
pub use self::outcome::{LineOutcome, TestOutcome, TestVerdict};
pub(crate) use self::run::{execute, under_run_line};
pub(crate) use self::state::{TestFile, TestState};
pub use self::update::UpdateError;
pub(crate) use self::update::{updated, with_wrong_output_pinned};
pub(crate) use self::wording::CHECK_CODE;
