//! The limits of a device that a shader alone can exceed.

use crate::registry::VulkanVersion;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// The size of a workgroup in x, y or z, which are 0, 1 and 2.
    GroupSize(usize),
    /// The product of those three.
    GroupInvocations,
    /// In bytes.
    SharedMemory,
    /// In bytes.
    PushConstants,
}

impl Limit {
    pub(crate) const ALL: [Self; 6] = [
        Self::GroupSize(0),
        Self::GroupSize(1),
        Self::GroupSize(2),
        Self::GroupInvocations,
        Self::SharedMemory,
        Self::PushConstants,
    ];

    /// The member of `VkPhysicalDeviceLimits`.
    pub fn name(self) -> &'static str {
        match self {
            Self::GroupSize(_) => "maxComputeWorkGroupSize",
            Self::GroupInvocations => "maxComputeWorkGroupInvocations",
            Self::SharedMemory => "maxComputeSharedMemorySize",
            Self::PushConstants => "maxPushConstantsSize",
        }
    }

    /// What every device of a version has, by the table "Required Limits" of the specification.
    pub(crate) fn required_by(self, version: VulkanVersion) -> u64 {
        match self {
            Self::GroupSize(2) => 64,
            Self::SharedMemory => 16384,
            Self::GroupSize(_) | Self::GroupInvocations | Self::PushConstants => {
                if version >= VulkanVersion(1, 4) { 256 } else { 128 }
            }
        }
    }
}
