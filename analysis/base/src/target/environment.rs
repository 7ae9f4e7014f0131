use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::error::TargetError;
use super::version::SpirvVersion;

/// The value of spirv-val's `--target-env`, or `opencl3.0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Environment(String);

/// SPIRV-Tools does not know this one.
const OPENCL_3: &str = "opencl3.0";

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

impl Environment {
    pub fn is_vulkan(&self) -> bool {
        self.0.starts_with("vulkan")
    }

    #[doc(hidden)]
    pub fn is_opencl_3(&self) -> bool {
        self.0 == OPENCL_3
    }

    /// What to pass to spirv-as and spirv-val. OpenCL 3.0 leaves the version of SPIR-V to the
    /// device, and its further rules are built in.
    #[doc(hidden)]
    pub fn for_tools(&self) -> &str {
        if self.is_opencl_3() { "spv1.6" } else { &self.0 }
    }

    /// The newest SPIR-V that it takes, which is what spirv-as writes for it.
    pub fn version(&self) -> SpirvVersion {
        match self.for_tools() {
            "spv1.1" => SpirvVersion(1, 1),
            "spv1.2" | "opencl2.2" | "opencl2.2embedded" => SpirvVersion(1, 2),
            "spv1.3" | "vulkan1.1" => SpirvVersion(1, 3),
            "spv1.4" | "vulkan1.1spv1.4" => SpirvVersion(1, 4),
            "spv1.5" | "vulkan1.2" => SpirvVersion(1, 5),
            "spv1.6" | "vulkan1.3" | "vulkan1.4" => SpirvVersion(1, 6),
            _ => SpirvVersion(1, 0),
        }
    }
}

impl FromStr for Environment {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        if text == OPENCL_3 {
            return Ok(Self(text.to_owned()));
        }
        for (family, versions) in ENVIRONMENTS {
            if let Some(version) = text.strip_prefix(family)
                && versions.contains(&version)
            {
                return Ok(Self(text.to_owned()));
            }
        }
        Err(TargetError::Environment(text.to_owned()))
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self("spv1.6".to_owned())
    }
}

impl TryFrom<String> for Environment {
    type Error = TargetError;

    fn try_from(text: String) -> Result<Self, TargetError> {
        text.parse()
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
