use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::error::TargetError;

/// The value of llc's `--spirv-ext`: `+NAME`, `-NAME`, `all` and `khr`, with commas between.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Extensions(Vec<String>);

impl Extensions {
    pub fn all() -> Self {
        Self(vec!["all".to_owned()])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As in `+SPV_KHR_bfloat16` and `all`.
    #[doc(hidden)]
    pub fn entries(&self) -> &[String] {
        &self.0
    }

    /// `-NAME` wins over all else, wherever it stands.
    pub fn enables(&self, name: &str) -> bool {
        if self.lists('-', name) {
            return false;
        }
        self.lists('+', name) || self.0.iter().any(|entry| is_group_with(entry, name))
    }

    fn lists(&self, sign: char, name: &str) -> bool {
        self.0.iter().any(|entry| entry.strip_prefix(sign) == Some(name))
    }
}

fn is_group_with(entry: &str, name: &str) -> bool {
    entry == "all" || (entry.eq_ignore_ascii_case("khr") && name.starts_with("SPV_KHR_"))
}

impl FromStr for Extensions {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let entries = text.split(',').filter(|entry| !entry.is_empty());
        Self::try_from(entries.map(str::to_owned).collect::<Vec<_>>())
    }
}

impl TryFrom<Vec<String>> for Extensions {
    type Error = TargetError;

    /// A name with no sign is enabled.
    fn try_from(entries: Vec<String>) -> Result<Self, TargetError> {
        let mut checked = Vec::new();
        for entry in entries {
            // The translator's spellings.
            match entry.as_str() {
                "+all" => checked.push("all".to_owned()),
                "-all" => checked.clear(),
                _ => checked.push(checked_entry(entry)?),
            }
        }
        Ok(Self(checked))
    }
}

/// The entry as llc takes it.
fn checked_entry(entry: String) -> Result<String, TargetError> {
    if entry == "all" || entry.eq_ignore_ascii_case("khr") {
        return Ok(entry);
    }
    match entry.strip_prefix(['+', '-']) {
        Some(name) if is_extension_name(name) => Ok(entry),
        None if is_extension_name(&entry) => Ok(format!("+{entry}")),
        _ => Err(TargetError::Extension(entry)),
    }
}

fn is_extension_name(name: &str) -> bool {
    name.starts_with("SPV_")
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl fmt::Display for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extension_lists() {
        let list: Extensions = "khr,SPV_INTEL_a,-SPV_KHR_b".parse().unwrap();
        assert_eq!(list.to_string(), "khr,+SPV_INTEL_a,-SPV_KHR_b");
        let enabled =
            ["SPV_KHR_a", "SPV_KHR_b", "SPV_INTEL_a", "SPV_INTEL_b"].map(|name| list.enables(name));
        assert_eq!(enabled, [true, false, true, false]);
        assert_eq!(
            "+SPV_a b".parse::<Extensions>(),
            Err(TargetError::Extension("+SPV_a b".to_owned()))
        );
    }
}
