//! Released names that better ones have replaced.

pub use super::driver::{deduplicate as settle, holds_in_output as judge};
