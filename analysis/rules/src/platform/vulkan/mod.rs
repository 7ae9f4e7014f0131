//! What a shader needs of a Vulkan device.

mod atomics;
mod declared;
mod facts;
mod incidental;
mod limits;
mod narrow_storage;
mod types;
mod ways;

use spirv_lens_base::{Severity, SpirvVersion};
use spirv_lens_device::Device;
use spirv_lens_spirv::ReadModule;

pub use self::facts::{incidental_fact, vulkan_facts};
pub(super) use self::incidental::{first_computed_byte, incidental_note};
use super::shortfall::{Place, Shortfall};
use super::{Platform, declarations};

const DEVICE: &str = "capability/device";

pub(super) fn check<'a, Module: ReadModule>(
    module: &'a Module,
    version: Option<SpirvVersion>,
    platform: Platform,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    if let Some((kernel, _)) = declarations(module).find(|&(_, name)| name == "Kernel") {
        return Vec::from_iter(platform.device.map(|device| for_opencl(kernel, device, platform)));
    }
    let mut shortfalls = Vec::new();
    if let Some(device) = platform.device {
        shortfalls.extend(version.and_then(|version| declared::version(version, device)));
        shortfalls.extend(declared::capabilities_and_extensions(module, device, platform));
        shortfalls.extend(atomics::check(module, device));
        shortfalls.extend(limits::check(module, device));
    }
    if platform.device.is_some() || platform.environment.is_vulkan() {
        shortfalls.extend(narrow_storage::check(module, platform.device));
    }
    shortfalls
}

/// All else that a kernel needs would only repeat this.
fn for_opencl<Inst>(declaration: Inst, device: &Device, platform: Platform) -> Shortfall<Inst> {
    let place = Place::Capability(declaration, "Kernel");
    let name = device.name();
    if platform.is_device_of_project {
        let predicate = format!("is for OpenCL, so it is not checked for the device `{name}`");
        return Shortfall {
            severity: Severity::Note,
            ..Shortfall::error(DEVICE, place, predicate)
        };
    }
    let predicate = "needs the capability Kernel, which no Vulkan device has".to_owned();
    Shortfall::error(DEVICE, place, predicate)
        .note(ways::device_note(device))
        .note("to check a kernel for OpenCL, pass --target-env, as in --target-env opencl3.0")
}
