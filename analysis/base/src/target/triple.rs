use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::environment::Environment;
use super::error::TargetError;
use super::version::SpirvVersion;
use crate::words::closest;

/// For a triple that names no version of Vulkan: the oldest that takes each version of SPIR-V.
const ANY_VULKAN: &str = "vulkan1.3";
/// The vendors, systems and stages that can follow the architecture.
#[rustfmt::skip]
const KNOWN_PARTS: [&str; 29] = [
    "unknown", "amd", "intel", "pc", "amdhsa", "chipstar", "opencl",
    "vulkan", "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4",
    "pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "raygeneration",
    "intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification", "rootsignature",
];

/// A triple that selects the SPIR-V backend.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Triple(String);

impl Triple {
    /// Whether the module is a Vulkan shader, as opposed to an OpenCL kernel.
    pub fn is_vulkan(&self) -> bool {
        self.0.split('-').any(|part| part.starts_with("vulkan"))
    }

    /// Whether the architecture is `spirv` with no width: the one that shaders are written for.
    #[doc(hidden)]
    pub fn is_logical(&self) -> bool {
        !self.0.starts_with("spirv32") && !self.0.starts_with("spirv64")
    }

    /// Whether the backend makes a kernel of the module, whatever that says of itself.
    #[doc(hidden)]
    pub fn is_for_kernels_only(&self) -> bool {
        self.vendor() == "amd"
            || self.0.split('-').any(|part| matches!(part, "opencl" | "chipstar"))
    }

    /// Whether its stage is `library`: the module is linked before it runs.
    #[doc(hidden)]
    pub fn is_library(&self) -> bool {
        self.0.ends_with("-library")
    }

    /// The second part, such as `intel`. It may be empty.
    #[doc(hidden)]
    pub fn vendor(&self) -> &str {
        self.0.split('-').nth(1).unwrap_or_default()
    }

    pub fn pointer_bits(&self) -> u32 {
        if self.0.starts_with("spirv32") { 32 } else { 64 }
    }

    /// The triple for which the backend writes this version of SPIR-V. It has none for a shader
    /// before 1.4.
    #[doc(hidden)]
    pub fn with_version(&self, version: SpirvVersion) -> Option<Self> {
        let (_, rest) = self.0.split_at(self.0.find('-').unwrap_or(self.0.len()));
        if !self.is_logical() {
            return Some(Self(format!("spirv{}v{version}{rest}", self.pointer_bits())));
        }
        let (architecture, vulkan) = match version {
            SpirvVersion(1, 4) => ("spirv", "vulkan1.2"),
            SpirvVersion(1, 5) => ("spirv1.5", "vulkan1.2"),
            SpirvVersion(1, 6) => ("spirv1.6", "vulkan1.3"),
            _ => return None,
        };
        let parts = rest.split('-').map(|it| if it.starts_with("vulkan") { vulkan } else { it });
        Some(Self(format!("{architecture}{}", Vec::from_iter(parts).join("-"))))
    }

    /// A sentence on the first part that the backend does not know. LLVM passes over such a part
    /// without a word, and may then make a kernel of a shader.
    #[doc(hidden)]
    pub fn misspelling(&self) -> Option<String> {
        let is_known = |part: &&str| KNOWN_PARTS.contains(part) || part.is_empty();
        let part = self.0.split('-').skip(1).find(|part| !is_known(part))?;
        Some(match closest(part, KNOWN_PARTS) {
            Some(meant) => format!("the backend does not know `{part}`; did you mean `{meant}`?"),
            None => format!("the backend does not know `{part}`"),
        })
    }

    pub(super) fn vulkan_environment(&self) -> Option<Environment> {
        let system = self.0.split('-').find(|part| part.starts_with("vulkan"))?;
        system.parse().or_else(|_| ANY_VULKAN.parse()).ok()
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
        let is_plain =
            rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        if !is_spirv_architecture(architecture) || !is_plain {
            return Err(TargetError::Triple(text.to_owned()));
        }
        Ok(Self(format!("{architecture}{rest}")))
    }
}

/// `spirv`, `spirv32` or `spirv64`, or one of them with a version: `spirv1.6`, `spirv64v1.5`.
fn is_spirv_architecture(architecture: &str) -> bool {
    let Some(tail) = architecture.strip_prefix("spirv") else { return false };
    if matches!(tail, "" | "32" | "64") {
        return true;
    }
    let version = tail.strip_prefix("32v").or(tail.strip_prefix("64v")).unwrap_or(tail);
    matches!(version.as_bytes(), [b'1', b'.', b'0'..=b'9'])
}

impl Default for Triple {
    fn default() -> Self {
        Self("spirv64".to_owned())
    }
}

impl TryFrom<String> for Triple {
    type Error = TargetError;

    fn try_from(text: String) -> Result<Self, TargetError> {
        text.parse()
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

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
}
