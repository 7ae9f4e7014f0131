//! Whether a valid module loads where it is meant to run: on a Vulkan device, or under OpenCL 3.0.
//!
//! The tools know nothing of this. The rules read SPIR-V in either form, and give [`Shortfall`]s
//! at its instructions. `in_assembly` and `in_output` put those on lines of the user's file.

mod in_assembly;
mod in_output;
mod opencl;
mod shortfall;
mod usage;
mod vulkan;

use spirv_lens_base::{Environment, SpirvVersion};
use spirv_lens_device::Device;
use spirv_lens_spirv::{Op, ReadInst, ReadModule};

pub use self::in_assembly::check_assembly;
pub use self::in_output::place_in_ir;
pub use self::shortfall::Shortfall;
pub use self::vulkan::{incidental_fact, vulkan_facts};

/// Where a module is meant to run.
#[derive(Clone, Copy)]
pub struct Platform<'a> {
    pub environment: &'a Environment,
    pub device: Option<&'a Device>,
    /// The device is that of a whole project, which may have kernels beside its shaders.
    pub is_device_of_project: bool,
    /// The capabilities that `spirv-lens.toml` lists. Another rule reports any other.
    pub listed: Option<&'a [String]>,
}

/// `version` is `None` for assembly that does not say which it is for.
pub fn shortfalls<'a, Module: ReadModule>(
    module: &'a Module,
    version: Option<SpirvVersion>,
    platform: Platform,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    let mut shortfalls = vulkan::check(module, version, platform);
    if platform.environment.is_opencl_3() {
        shortfalls.extend(opencl::check(module));
    }
    shortfalls
}

/// Each `OpCapability`, with its capability.
fn declarations<Module: ReadModule>(
    module: &Module,
) -> impl Iterator<Item = (Module::Inst<'_>, &'static str)> {
    let declarations = module.header().take_while(|each| each.is(Op::Capability));
    declarations.filter_map(|each| Some((each, each.enumerant(0)?)))
}
