//! A file of profiles, and the choice of one of them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde_json::{Map, Value};
use spirv_lens_base::{abbreviate, printable};

use super::MOST_BYTES;
use super::error::Cause;

/// So many names of profiles are listed in a message.
const MOST_LISTED: usize = 8;

pub(super) struct ProfileFile {
    profiles: Map<String, Value>,
    /// The capability sets that its profiles refer to.
    sets: Value,
}

impl ProfileFile {
    /// Reads UTF-8, or what a byte-order mark announces.
    pub fn read(path: &Path) -> Result<Self, Cause> {
        // Opening a pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Cause::NotAFile);
        }
        if metadata.len() > MOST_BYTES {
            return Err(Cause::TooLarge);
        }
        // A file of the kernel says that it is empty, and reading it may never end.
        let mut bytes = Vec::new();
        File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub fn parse(text: &str) -> Result<Self, Cause> {
        if text.trim().is_empty() {
            return Err(Cause::Empty);
        }
        let mut root: Value = serde_json::from_str(text).map_err(|error| not_json(&error))?;
        match root.get_mut("profiles").map(Value::take) {
            Some(Value::Object(profiles)) if !profiles.is_empty() => {
                Ok(Self { profiles, sets: root["capabilities"].take() })
            }
            _ if root.get("VkPhysicalDeviceProperties").is_some() => Err(Cause::OldFormat),
            _ => Err(Cause::NoProfiles),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.profiles.keys().map(String::as_str)
    }

    pub fn profile(&self, name: &str) -> Option<&Value> {
        self.profiles.get(name)
    }

    pub fn set(&self, name: &str) -> Option<&Value> {
        self.sets.get(name)
    }

    /// The profile that is asked for, or else the only one.
    pub fn choose(&self, wanted: Option<&str>) -> Result<&str, Cause> {
        let names: BTreeSet<&str> = self.names().collect();
        if let Some(wanted) = wanted {
            let found = names.get(wanted).copied();
            return found.ok_or_else(|| Cause::NoSuchProfile { names: listed(&names) });
        }
        let first = names.first().copied().unwrap_or_default();
        if names.len() > 1 {
            return Err(Cause::Ambiguous { names: listed(&names), first: quotable(first) });
        }
        Ok(first)
    }
}

/// A name from a file of profiles, fit for a message.
pub(super) fn quotable(name: &str) -> String {
    abbreviate(&printable(name), 80)
}

fn listed(names: &BTreeSet<&str>) -> String {
    let mut shown: Vec<String> = names.iter().copied().take(MOST_LISTED).map(quotable).collect();
    if names.len() > MOST_LISTED {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}

fn not_json(error: &serde_json::Error) -> Cause {
    if error.is_eof() {
        return Cause::CutOff { line: error.line() };
    }
    Cause::NotJson { line: error.line(), column: error.column() }
}
