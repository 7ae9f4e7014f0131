//! What helps to report a backend's bug: comparing backends, reducing, linking, and the way back.

pub(crate) mod compare;
pub(crate) mod link;
pub(crate) mod reduce;
mod reduce_check;
pub(crate) mod round_trip;

pub use self::compare::{Comparison, LineDifference, Outcome, Side};
pub use self::reduce::Reduction;
