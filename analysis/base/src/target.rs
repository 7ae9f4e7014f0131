//! What a module is compiled for and validated against.
//!
//! These values can come from a stranger's file and end on a command line, so each is checked when
//! it is made.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::AddressSpace;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    pub triple: Triple,
    pub opt_level: OptLevel,
    pub extensions: Extensions,
    pub environment: Environment,
    /// Further llc flags from a RUN line, all on the allow-list.
    pub llc_flags: Vec<String>,
    /// The same for spirv-val.
    pub validator_flags: Vec<String>,
}

/// What one source (the options, a RUN line, `spirv-lens.toml`) says about the target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TargetChoice {
    pub triple: Option<Triple>,
    pub opt_level: Option<OptLevel>,
    pub extensions: Option<Extensions>,
    pub environment: Option<Environment>,
    pub llc_flags: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(
        "`{0}` is not a SPIR-V triple; try spirv64, spirv32 or spirv1.6-unknown-vulkan1.3-compute"
    )]
    Triple(String),
    #[error("`{0}` is not an optimisation level; use 0, 1, 2 or 3")]
    OptLevel(String),
    #[error(
        "`{0}` is not an extension; write +SPV_KHR_name to enable one, -SPV_KHR_name to disable it, or all"
    )]
    Extension(String),
    #[error("`{0}` is not a target environment; try spv1.6, vulkan1.3 or opencl2.2")]
    Environment(String),
}

impl TargetChoice {
    /// Fills what this choice leaves open from a weaker one.
    pub fn or(self, weaker: Self) -> Self {
        Self {
            triple: self.triple.or(weaker.triple),
            opt_level: self.opt_level.or(weaker.opt_level),
            extensions: self.extensions.or(weaker.extensions),
            environment: self.environment.or(weaker.environment),
            llc_flags: if self.llc_flags.is_empty() { weaker.llc_flags } else { self.llc_flags },
        }
    }

    /// The environment that is asked for, or else the one of the triple that is.
    pub fn implied_environment(&self) -> Option<Environment> {
        self.environment.clone().or_else(|| self.triple.as_ref()?.vulkan_environment())
    }

    pub fn with_defaults(self) -> Target {
        let triple = self.triple.unwrap_or_default();
        Target {
            environment: self
                .environment
                .or_else(|| triple.vulkan_environment())
                .unwrap_or_default(),
            triple,
            opt_level: self.opt_level.unwrap_or_default(),
            extensions: self.extensions.unwrap_or_default(),
            llc_flags: self.llc_flags,
            validator_flags: Vec::new(),
        }
    }
}

impl Target {
    /// The storage class that pointers into `space` get.
    pub fn storage_class(&self, space: AddressSpace) -> Option<&'static str> {
        let is_usm = matches!(space, AddressSpace::DEVICE_ONLY | AddressSpace::HOST_ONLY);
        let folded = is_usm && !self.extensions.enables("SPV_INTEL_usm_storage_classes");
        if folded { AddressSpace::CROSS_WORKGROUP } else { space }.storage_class()
    }
}

/// A triple that selects the SPIR-V backend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Triple(String);

impl Triple {
    /// Whether the module is a Vulkan shader, as opposed to an OpenCL kernel.
    pub fn is_vulkan(&self) -> bool {
        self.0.split('-').any(|part| part.starts_with("vulkan"))
    }

    pub fn pointer_bits(&self) -> u32 {
        if self.0.starts_with("spirv32") { 32 } else { 64 }
    }

    fn vulkan_environment(&self) -> Option<Environment> {
        self.0.split('-').find(|part| part.starts_with("vulkan"))?.parse().ok()
    }
}

impl FromStr for Triple {
    type Err = TargetError;

    /// Reads `spir` and `spir64`, the triples of the Khronos translator, as `spirv32` and
    /// `spirv64`.
    fn from_str(text: &str) -> Result<Self, TargetError> {
        let (architecture, rest) = text.split_at(text.find('-').unwrap_or(text.len()));
        let architecture = match architecture {
            "spir" => "spirv32",
            "spir64" => "spirv64",
            other => other,
        };
        let is_version = |text: &str| matches!(text.as_bytes(), [b'1', b'.', b'0'..=b'9']);
        let known = match architecture.strip_prefix("spirv") {
            Some("" | "32" | "64") => true,
            Some(tail) => {
                is_version(tail.strip_prefix("32v").or(tail.strip_prefix("64v")).unwrap_or(tail))
            }
            None => false,
        };
        if known && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        {
            Ok(Self(format!("{architecture}{rest}")))
        } else {
            Err(TargetError::Triple(text.to_owned()))
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "i64")]
pub struct OptLevel(u8);

impl OptLevel {
    /// After the highest comes 0.
    pub fn next(self) -> Self {
        Self((self.0 + 1) % 4)
    }
}

impl FromStr for OptLevel {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        text.parse()
            .ok()
            .filter(|&level| level <= 3)
            .map(Self)
            .ok_or_else(|| TargetError::OptLevel(text.to_owned()))
    }
}

impl TryFrom<i64> for OptLevel {
    type Error = TargetError;

    fn try_from(level: i64) -> Result<Self, TargetError> {
        level.to_string().parse()
    }
}

impl fmt::Display for OptLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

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

    pub fn enables(&self, name: &str) -> bool {
        let listed = |sign: char| self.0.iter().any(|entry| entry.strip_prefix(sign) == Some(name));
        let in_group = |entry: &String| {
            entry == "all" || entry.eq_ignore_ascii_case("khr") && name.starts_with("SPV_KHR_")
        };
        !listed('-') && (listed('+') || self.0.iter().any(in_group))
    }
}

impl FromStr for Extensions {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        text.split(',')
            .filter(|entry| !entry.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
            .try_into()
    }
}

impl TryFrom<Vec<String>> for Extensions {
    type Error = TargetError;

    /// A name with no sign is enabled.
    fn try_from(entries: Vec<String>) -> Result<Self, TargetError> {
        let check = |entry: String| {
            let name = entry.strip_prefix(['+', '-']).unwrap_or(&entry);
            if entry == "all" || entry.eq_ignore_ascii_case("khr") {
                Ok(entry)
            } else if !name.starts_with("SPV_")
                || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            {
                Err(TargetError::Extension(entry))
            } else if name == entry {
                Ok(format!("+{entry}"))
            } else {
                Ok(entry)
            }
        };
        entries.into_iter().map(check).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(","))
    }
}

/// The value of spirv-val's `--target-env`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Environment(String);

/// Each family of environments with its versions, as `spirv-val --help` lists them.
const ENVIRONMENTS: [(&str, &[&str]); 4] = [
    ("spv", &["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"]),
    ("vulkan", &["1.0", "1.1", "1.1spv1.4", "1.2", "1.3", "1.4"]),
    (
        "opencl",
        &["1.2", "2.0", "2.1", "2.2", "1.2embedded", "2.0embedded", "2.1embedded", "2.2embedded"],
    ),
    ("opengl", &["4.0", "4.1", "4.2", "4.3", "4.5"]),
];

impl FromStr for Environment {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let known = ENVIRONMENTS.iter().any(|(family, versions)| {
            text.strip_prefix(family).is_some_and(|version| versions.contains(&version))
        });
        if known {
            Ok(Self(text.to_owned()))
        } else {
            Err(TargetError::Environment(text.to_owned()))
        }
    }
}

impl Environment {
    pub fn is_vulkan(&self) -> bool {
        self.0.starts_with("vulkan")
    }

    /// The newest SPIR-V that it takes, which is what spirv-as writes for it.
    pub fn version(&self) -> SpirvVersion {
        let minor = match self.0.as_str() {
            "vulkan1.1" => 3,
            "vulkan1.2" => 5,
            "vulkan1.3" | "vulkan1.4" => 6,
            "opencl2.2" | "opencl2.2embedded" => 2,
            other => {
                return other
                    .split_once("spv")
                    .and_then(|(_, version)| SpirvVersion::parse(version))
                    .unwrap_or(SpirvVersion(1, 0));
            }
        };
        SpirvVersion(1, minor)
    }
}

/// Major and minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpirvVersion(pub u8, pub u8);

impl SpirvVersion {
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        Some(Self(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for SpirvVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// Gives a checked string its default, its spelling, and the conversion that serde reads it
/// through.
macro_rules! checked_string {
    ($name:ident, $default:literal) => {
        impl Default for $name {
            fn default() -> Self {
                Self($default.to_owned())
            }
        }

        impl TryFrom<String> for $name {
            type Error = TargetError;

            fn try_from(text: String) -> Result<Self, TargetError> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

checked_string!(Triple, "spirv64");
checked_string!(Environment, "spv1.6");

#[cfg(test)]
mod tests {
    use super::*;

    fn triple(text: &str) -> Option<String> {
        text.parse::<Triple>().ok().map(|triple| triple.to_string())
    }

    #[test]
    fn translator_triples_select_the_backend() {
        assert_eq!(triple("spir-unknown-unknown").unwrap(), "spirv32-unknown-unknown");
        assert_eq!(triple("spir64").unwrap(), "spirv64");
        assert_eq!(triple("spirv64v1.5-amd-amdhsa").unwrap(), "spirv64v1.5-amd-amdhsa");
    }

    #[test]
    fn other_triples_are_refused() {
        for text in ["x86_64-linux-gnu", "spirvx", "spirv64 -load=x", "spirv64-a b", ""] {
            assert_eq!(triple(text), None, "{text}");
        }
    }

    #[test]
    fn validation_follows_the_vulkan_version() {
        let environment = |text: &str| {
            TargetChoice { triple: text.parse().ok(), ..Default::default() }
                .with_defaults()
                .environment
                .to_string()
        };
        assert_eq!(environment("spirv1.5-unknown-vulkan1.2-compute"), "vulkan1.2");
        assert_eq!(environment("spirv-unknown-vulkan-compute"), "spv1.6");
        assert_eq!(environment("spirv32"), "spv1.6");
    }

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
