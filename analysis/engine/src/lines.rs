//! Compares lists of lines.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

/// After this, the rest of two long and very different lists counts as changed.
const LONGEST_COMPARISON: Duration = Duration::from_secs(2);

/// The text with `%` for each `%12`.
pub(crate) fn without_numbers(text: &str) -> String {
    let mut parts = text.split('%');
    parts
        .next()
        .into_iter()
        .chain(parts.map(|part| part.trim_start_matches(|first: char| first.is_ascii_digit())))
        .collect::<Vec<_>>()
        .join("%")
}

/// The positions in both lists of each line that they share, in order.
pub(crate) fn common_lines(old: &[String], new: &[String]) -> Vec<(usize, usize)> {
    let steps = capture_diff_slices_deadline(
        Algorithm::Patience,
        old,
        new,
        Some(Instant::now() + LONGEST_COMPARISON),
    );
    let shared = |step: DiffOp| match step {
        DiffOp::Equal { old_index, new_index, len } => {
            (old_index..old_index + len).zip(new_index..)
        }
        _ => (0..0).zip(0..),
    };
    steps.into_iter().flat_map(shared).collect()
}
