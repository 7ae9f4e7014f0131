//! Follows a profile to its capability sets, and to the profiles that it requires.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::error::Cause;
use super::file::{ProfileFile, quotable};
use super::{Promises, ROADMAP, set};
use crate::offer::Offer;
use crate::registry::VulkanVersion;

// These keep a made-up file from taking long. Real ones need a tenth of each.
const MOST_PROFILES: usize = 16;
const MOST_SETS: usize = 256;

/// `folder` is where the files of other profiles are looked for.
pub(super) fn resolve(file: &ProfileFile, name: &str, folder: &Path) -> Result<Promises, Cause> {
    let mut resolver = Resolver {
        folder,
        promises: Promises::default(),
        seen: FxHashSet::default(),
        sets_read: 0,
    };
    resolver.require(file, name)?;
    Ok(resolver.promises)
}

struct Resolver<'a> {
    folder: &'a Path,
    promises: Promises,
    seen: FxHashSet<String>,
    sets_read: usize,
}

impl Resolver<'_> {
    /// Adds the profile `name`, which is in `file`, built in, or in a file of its own name.
    fn require(&mut self, file: &ProfileFile, name: &str) -> Result<(), Cause> {
        let is_new = self.seen.insert(name.to_owned());
        if !is_new {
            return Ok(());
        }
        if self.seen.len() > MOST_PROFILES {
            return Err(Cause::TooMany { most: MOST_PROFILES, what: "required profiles" });
        }
        for file in [file, &ROADMAP] {
            if let Some(profile) = file.profile(name) {
                return self.add_profile(file, profile);
            }
        }
        self.add_neighbour(name)
    }

    fn add_neighbour(&mut self, name: &str) -> Result<(), Cause> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let path = self.folder.join(format!("{name}.json"));
        if !is_plain || !path.exists() {
            return Err(Cause::MissingProfile(quotable(name)));
        }
        let added = ProfileFile::read(&path).and_then(|file| {
            let profile = file.profile(file.choose(Some(name))?).unwrap_or(&Value::Null);
            self.add_profile(&file, profile)
        });
        added.map_err(|cause| Cause::InRequired { name: quotable(name), cause: Box::new(cause) })
    }

    fn add_profile(&mut self, file: &ProfileFile, profile: &Value) -> Result<(), Cause> {
        let Some(version) = profile["api-version"].as_str().and_then(VulkanVersion::parse) else {
            return Err(malformed("api-version", "a version such as \"1.3.204\""));
        };
        let Some(entries) = profile["capabilities"].as_array() else {
            return Err(malformed("capabilities", "a list in each profile"));
        };
        let mut own = Offer { version, ..Offer::default() };
        for entry in entries {
            match entry {
                Value::Array(alternatives) => self.add_choice(file, alternatives)?,
                name => own.add(&self.read_set(file, name)?),
            }
        }
        own.add_required_limits();
        self.promises.certain.add(&own);

        for required in required_names(profile)? {
            self.require(file, required)?;
        }
        Ok(())
    }

    fn add_choice(&mut self, file: &ProfileFile, names: &[Value]) -> Result<(), Cause> {
        let mut alternatives = Vec::new();
        for name in names {
            alternatives.push(self.read_set(file, name)?);
        }
        if !alternatives.is_empty() {
            self.promises.choices.push(alternatives);
        }
        Ok(())
    }

    fn read_set(&mut self, file: &ProfileFile, name: &Value) -> Result<Offer, Cause> {
        let Some(name) = name.as_str() else {
            return Err(malformed("capabilities", "a list of names, and of lists of names"));
        };
        self.sets_read += 1;
        if self.sets_read > MOST_SETS {
            return Err(Cause::TooMany { most: MOST_SETS, what: "capability sets" });
        }
        set::read(file.set(name).ok_or_else(|| Cause::MissingSet(quotable(name)))?)
    }
}

fn required_names(profile: &Value) -> Result<Vec<&str>, Cause> {
    let names = match &profile["profiles"] {
        Value::Null => Some(Vec::new()),
        Value::Array(names) => names.iter().map(Value::as_str).collect(),
        _ => None,
    };
    names.ok_or(malformed("profiles", "a list of names in each profile"))
}

fn malformed(key: &'static str, expected: &'static str) -> Cause {
    Cause::Malformed { key, expected }
}
