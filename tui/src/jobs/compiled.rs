//! The backend's output, with the tables that take too long to work out between two keys.

use std::collections::HashMap;

use spirv_lens_engine::{Diff, Origin};

/// Each row here is an index into `diff.rows`.
#[derive(Debug)]
pub struct Compiled {
    pub diff: Diff,
    /// For each row, whether the output before this one lacked it. Empty for the first output.
    changed: Vec<bool>,
    /// For the row of each capability and extension, the rows that need it.
    pub needed_by: HashMap<usize, Vec<usize>>,
    /// For each line of the file, the rows outside the functions that it is the first to need.
    pub caused_by: HashMap<u32, Vec<usize>>,
    /// For the line of each check, the rows that it matches.
    pub matched_by: HashMap<u32, Vec<usize>>,
}

impl Compiled {
    pub fn new(diff: Diff, earlier: Option<&Self>) -> Self {
        let mut needed_by = HashMap::new();
        let mut caused_by: HashMap<u32, Vec<usize>> = HashMap::new();
        let mut matched_by: HashMap<u32, Vec<usize>> = HashMap::new();
        for (index, row) in diff.rows.iter().enumerate() {
            for &line in &row.checks {
                matched_by.entry(line).or_default().push(index);
            }
            if let Some(users) = diff.needing(index) {
                needed_by.insert(index, users);
            }
            if row.origin == Origin::Module
                && let Some(line) = row.line
            {
                caused_by.entry(line).or_default().push(index);
            }
        }
        let changed = match earlier {
            Some(earlier) => diff.changes_since(&earlier.diff),
            None => Vec::new(),
        };
        Self { diff, changed, needed_by, caused_by, matched_by }
    }

    /// Whether the row is new or changed since the output before this one.
    pub fn is_changed(&self, row: usize) -> bool {
        self.changed.get(row) == Some(&true)
    }

    pub fn changed_count(&self) -> usize {
        self.changed.iter().filter(|&&is_changed| is_changed).count()
    }
}
