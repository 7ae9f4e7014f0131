//! For hover: the Vulkan features behind an instruction.

use spirv_lens_device::{VulkanVersion, Way, ways_to_capability, ways_to_extension};
use spirv_lens_spirv::grammar::Needs;
use spirv_lens_spirv::{Op, ReadInst, ReadModule, width_needs};

use super::incidental::incidental_note;
use super::ways::any_of;
use crate::platform::declarations;

/// A sentence for each capability or extension that the instruction declares or needs, unless every
/// device has it. A kernel gets none.
pub fn vulkan_facts<'a, Module: ReadModule>(
    module: &'a Module,
    instruction: Module::Inst<'a>,
) -> Vec<String> {
    if declarations(module).any(|(_, name)| name == "Kernel") {
        return Vec::new();
    }
    if instruction.is(Op::Extension) {
        let name = instruction.string_value(0).unwrap_or_default();
        return Vec::from_iter(fact(&name, ways_to_extension(&name)));
    }
    let needed = capabilities_of(instruction);
    let mut facts = Vec::new();
    for (_, name) in declarations(module).filter(|(_, name)| needed.contains(name)) {
        facts.extend(fact(name, ways_to_capability(name)));
    }
    facts
}

/// For an `OpCapability` that only compiling has brought in. `module` has to be whole.
pub fn incidental_fact<'a, Module: ReadModule>(
    module: &'a Module,
    declaration: Module::Inst<'a>,
) -> Option<String> {
    if !declaration.is(Op::Capability) {
        return None;
    }
    Some(incidental_note(module, declaration.enumerant(0)?)? + ".")
}

fn fact(name: &str, ways: &[Way]) -> Option<String> {
    if ways.is_empty() || ways.contains(&Way::Version(VulkanVersion(1, 0))) {
        return None;
    }
    Some(format!("In Vulkan, {name} needs {}.", any_of(ways)))
}

/// Any of these may be what it takes: for its opcode, its enumerants and its numbers.
fn capabilities_of<'a>(instruction: impl ReadInst<'a>) -> Vec<&'static str> {
    if instruction.is(Op::Capability) {
        return Vec::from_iter(instruction.enumerant(0));
    }
    let mut needs = Vec::from_iter(instruction.opcode().map(|opcode| &opcode.needs));
    for index in 0..instruction.operand_count() {
        if let Some((enumeration, value)) = instruction.enumerant_value(index) {
            needs.extend(enumeration.parts(value).map(|part| &part.needs));
        }
    }
    let ty = if instruction.is_type() { Some(instruction) } else { instruction.ty() };
    needs.extend(ty.and_then(needs_of_numbers));
    needs.iter().flat_map(|needs| needs.capabilities.iter().copied()).collect()
}

/// Of a scalar, a vector, or a pointer to one of them.
fn needs_of_numbers<'a>(ty: impl ReadInst<'a>) -> Option<&'static Needs> {
    let scalar = ty.pointee().unwrap_or(ty).scalar();
    width_needs(scalar.op()?, scalar.width()?, scalar.operand_count())
}
