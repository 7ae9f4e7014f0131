//! The capabilities, the extensions and the addressing model, by the chapters "Required
//! Capabilities" and "OpenCL Extensions".

use rustc_hash::FxHashSet;
use spirv_lens_spirv::{Op, ReadInst, ReadModule, grammar};

use super::{FORBIDDEN, OPTIONAL, forbidden, optional};
use crate::platform::declarations;
use crate::platform::shortfall::{Place, Shortfall};
use crate::wording::code;

/// Every device of the full profile has these.
const REQUIRED: [&str; 8] =
    ["Addresses", "Float16Buffer", "Int8", "Int16", "Int64", "Kernel", "Linkage", "Vector16"];

/// Capabilities, with what tells whether a device has them.
const CONDITIONS: [(&[&str], &str); 19] = [
    (&["DeviceEnqueue"], "`CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES` is not 0"),
    (&["GenericPointer"], "`CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT` is true"),
    (
        &["Groups"],
        "`CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT` is true, for work-groups, or \
         `CL_DEVICE_MAX_NUM_SUB_GROUPS` is not 0, for sub-groups",
    ),
    (&["Pipes"], "`CL_DEVICE_PIPE_SUPPORT` is true"),
    (
        &["ImageBasic", "LiteralSampler", "Sampled1D", "Image1D", "SampledBuffer", "ImageBuffer"],
        "`CL_DEVICE_IMAGE_SUPPORT` is true",
    ),
    (&["ImageReadWrite"], "`CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS` is not 0"),
    (&["Float64"], "`CL_DEVICE_DOUBLE_FP_CONFIG` is not 0"),
    (&["SubgroupDispatch"], "`CL_DEVICE_MAX_NUM_SUB_GROUPS` is not 0"),
    (&["Float16"], "it has the extension `cl_khr_fp16`"),
    (&["Int64Atomics"], "it has the extension `cl_khr_int64_base_atomics`"),
    (&["ImageMipmap"], "it has the extension `cl_khr_mipmap_image_writes`"),
    (&["NamedBarrier"], "it has the extension `cl_khr_subgroup_named_barrier`"),
    (
        &["GroupNonUniform", "GroupNonUniformVote"],
        "it has the extension `cl_khr_subgroup_non_uniform_vote`",
    ),
    (&["GroupNonUniformBallot"], "it has the extension `cl_khr_subgroup_ballot`"),
    (
        &["GroupNonUniformArithmetic"],
        "it has the extension `cl_khr_subgroup_non_uniform_arithmetic`",
    ),
    (&["GroupNonUniformShuffle"], "it has the extension `cl_khr_subgroup_shuffle`"),
    (
        &["GroupNonUniformShuffleRelative"],
        "it has the extension `cl_khr_subgroup_shuffle_relative`",
    ),
    (&["GroupNonUniformClustered"], "it has the extension `cl_khr_subgroup_clustered_reduce`"),
    (
        &["DotProduct", "DotProductInput4x8Bit", "DotProductInput4x8BitPacked"],
        "it has the extension `cl_khr_integer_dot_product`",
    ),
];

/// The numbers from here on are those of vendors and extensions.
const FIRST_OF_EXTENSIONS: u32 = 4096;

/// Capabilities that come together are reported once.
pub(super) fn capabilities<Module: ReadModule>(
    module: &Module,
) -> Vec<Shortfall<Module::Inst<'_>>> {
    let mut shortfalls = Vec::new();
    let mut seen = FxHashSet::default();
    for (declaration, name) in declarations(module) {
        if seen.insert(condition(name).unwrap_or(name)) {
            shortfalls.extend(capability(declaration, name));
        }
    }
    shortfalls
}

/// One of an extension is left to that.
pub(super) fn capability<Inst>(declaration: Inst, name: &'static str) -> Option<Shortfall<Inst>> {
    let place = Place::Capability(declaration, name);
    if let Some(condition) = condition(name) {
        return Some(optional(place, &format!("the capability {name}"), condition));
    }
    let is_of_extension = grammar::capabilities().named(name)?.value >= FIRST_OF_EXTENSIONS;
    if REQUIRED.contains(&name) || is_of_extension {
        return None;
    }
    // A device may take more than it has to, but not what is made for shaders.
    if !grammar::implied_capabilities([name]).contains("Shader") {
        return Some(not_required(place, &format!("the capability {name}")));
    }
    let predicate = format!("needs the capability {name}, which OpenCL 3.0 does not have");
    Some(Shortfall::error(FORBIDDEN, place, predicate))
}

fn condition(capability: &str) -> Option<&'static str> {
    let (_, condition) = CONDITIONS.iter().find(|(names, _)| names.contains(&capability))?;
    Some(condition)
}

pub(super) fn extensions<Module: ReadModule>(module: &Module) -> Vec<Shortfall<Module::Inst<'_>>> {
    let mut shortfalls = Vec::new();
    for declaration in module.header().filter(|each| each.is(Op::Extension)) {
        let Some(name) = declaration.string_value(0) else { continue };
        let what = format!("the extension {}", code(name));
        shortfalls.push(not_required(Place::Instruction(declaration), &what));
    }
    shortfalls
}

fn not_required<Inst>(place: Place<Inst>, what: &str) -> Shortfall<Inst> {
    Shortfall::warning(OPTIONAL, place, format!("needs {what}, which OpenCL 3.0 does not require"))
}

pub(super) fn addressing<'a, Inst: ReadInst<'a>>(instruction: Inst) -> Option<Shortfall<Inst>> {
    if !instruction.is(Op::MemoryModel) {
        return None;
    }
    let model = instruction.enumerant(0)?;
    if matches!(model, "Physical32" | "Physical64") {
        return None;
    }
    let shortfall = forbidden(instruction, &format!("the addressing model {model}"));
    Some(shortfall.note("it has to be Physical32 or Physical64, as for spirv32 and spirv64"))
}
