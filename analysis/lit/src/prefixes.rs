//! The prefixes that a test's FileCheck commands read, and which of them share their variables.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::unionfind::UnionFind;

use crate::script::Script;

pub(crate) const DEFAULT_PREFIX: &str = "CHECK";

#[derive(Debug, Default)]
pub(crate) struct Prefixes {
    by_command: Vec<Vec<String>>,
    groups: BTreeMap<String, usize>,
}

impl Prefixes {
    pub fn of(script: &Script) -> Self {
        let mut by_command = Vec::new();
        for command in script.running("FileCheck") {
            by_command.push(prefixes_of(command.arguments.iter().map(|word| word.text())));
        }

        let mut joined_commands = UnionFind::new(by_command.len());
        let mut first_readers = BTreeMap::new();
        for (command, prefixes) in by_command.iter().enumerate() {
            for prefix in prefixes {
                let first_reader = *first_readers.entry(prefix.clone()).or_insert(command);
                joined_commands.union(first_reader, command);
            }
        }
        let groups = first_readers
            .into_iter()
            .map(|(prefix, command)| (prefix, joined_commands.find(command)))
            .collect();
        Self { by_command, groups }
    }

    pub fn is_empty(&self) -> bool {
        self.by_command.is_empty()
    }

    /// In the order of the commands, and once for each that reads it.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.by_command.iter().flatten().map(String::as_str)
    }

    /// A number that is the same for prefixes that one command reads, and so for those that are
    /// joined by a third. `None` for a prefix that no command reads.
    pub fn group(&self, prefix: &str) -> Option<usize> {
        self.groups.get(prefix).copied()
    }

    /// The prefixes of each command that reads this one.
    pub fn beside(&self, prefix: &str) -> BTreeSet<&str> {
        let readers = self.by_command.iter().filter(|read| read.iter().any(|each| each == prefix));
        readers.flatten().map(String::as_str).collect()
    }
}

/// The prefixes that FileCheck reads, given these arguments.
pub fn prefixes_of<'a>(mut arguments: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut prefixes = Vec::new();
    while let Some(argument) = arguments.next() {
        let list = match argument.trim_start_matches('-').split_once('=') {
            Some(("check-prefix" | "check-prefixes", list)) => list,
            None if argument.trim_start_matches('-').starts_with("check-prefix") => {
                arguments.next().unwrap_or_default()
            }
            _ => continue,
        };
        prefixes.extend(list.split(',').map(str::to_owned));
    }
    if prefixes.is_empty() { vec![DEFAULT_PREFIX.to_owned()] } else { prefixes }
}
