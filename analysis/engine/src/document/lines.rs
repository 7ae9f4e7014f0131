//! Compares lists of lines.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

/// After this, the rest of two long and very different lists counts as changed.
const LONGEST_COMPARISON: Duration = Duration::from_secs(2);

/// The text with `%` for each `%12`.
pub(crate) fn without_numbers(text: &str) -> String {
    let mut parts = text.split('%');
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        result.push('%');
        result += part.trim_start_matches(|first: char| first.is_ascii_digit());
    }
    result
}

/// The positions in both lists of each line that they share, in order.
pub(crate) fn common_lines(old: &[String], new: &[String]) -> Vec<(usize, usize)> {
    let deadline = Instant::now() + LONGEST_COMPARISON;
    let mut common = Vec::new();
    for step in capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(deadline)) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            common.extend((0..len).map(|line| (old_index + line, new_index + line)));
        }
    }
    common
}
