//! What a Vulkan device has, by its profile, and what Vulkan asks of it for a module.
//!
//! This crate reads profiles, and no other file. It knows neither LLVM nor diagnostics.

mod device;
mod limits;
mod offer;
mod profile;
mod registry;

pub use device::Device;
pub use limits::Limit;
pub use profile::ProfileError;
pub use registry::{VulkanVersion, Way, ways_to_capability, ways_to_extension, ways_to_version};
