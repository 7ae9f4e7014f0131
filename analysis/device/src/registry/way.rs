//! One way in which Vulkan makes something available to a shader.

use std::fmt;

/// A version of Vulkan: major and minor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct VulkanVersion(pub u8, pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Every device of this version or a later one has it.
    Version(VulkanVersion),
    Extension(&'static str),
    /// The application enables a feature when it creates the device.
    Feature {
        name: &'static str,
        structure: &'static str,
        /// The extension that has brought the feature, if one has.
        extension: Option<&'static str>,
    },
    /// A property that has to be true.
    Property(&'static str),
    /// A bit of the property `subgroupSupportedOperations`.
    SubgroupOperation(&'static str),
}

impl VulkanVersion {
    /// Reads `1.3` and `1.3.204`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('.');
        Some(Self(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
    }

    /// Reads `VK_VERSION_1_3`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::parse(&name.strip_prefix("VK_VERSION_")?.replace('_', "."))
    }
}

impl Way {
    /// What a profile calls it. A version has no such name.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Version(_) => None,
            Self::Extension(name)
            | Self::Feature { name, .. }
            | Self::Property(name)
            | Self::SubgroupOperation(name) => Some(name),
        }
    }
}

impl fmt::Display for VulkanVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
