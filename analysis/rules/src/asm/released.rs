//! Released names that better ones have replaced.

use crate::Finding;

/// Keeps the first finding for each subject, in the order of the text.
pub fn settle(findings: Vec<Finding>) -> Vec<Finding> {
    super::deduplicate(findings)
}
