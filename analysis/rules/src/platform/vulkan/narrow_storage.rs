//! Numbers of 8 or 16 bits in a buffer need a capability besides that of their type.
//!
//! spirv-val asks for it only if the type's own is missing, and llc never declares it.

use rustc_hash::FxHashSet;
use spirv_lens_base::Severity;
use spirv_lens_device::{Device, ways_to_capability};
use spirv_lens_spirv::{Op, ReadInst, ReadModule, grammar};

use super::incidental::{IdleBytes, PADDING, idle_bytes};
use super::types::{TypeFacts, Types};
use super::ways::{any_of, lacking};
use crate::platform::declarations;
use crate::platform::shortfall::{Place, Shortfall};

const CODE: &str = "capability/narrow-storage";

/// A kind of memory, with the capabilities for narrow numbers in it.
struct Memory {
    words: &'static str,
    for_8_bits: &'static str,
    for_16_bits: &'static str,
}

const STORAGE_BUFFER: Memory = Memory {
    words: "a storage buffer",
    for_8_bits: "StorageBuffer8BitAccess",
    for_16_bits: "StorageBuffer16BitAccess",
};
const UNIFORM_BUFFER: Memory = Memory {
    words: "a uniform buffer",
    for_8_bits: "UniformAndStorageBuffer8BitAccess",
    for_16_bits: "UniformAndStorageBuffer16BitAccess",
};
const PUSH_CONSTANTS: Memory = Memory {
    words: "push constants",
    for_8_bits: "StoragePushConstant8",
    for_16_bits: "StoragePushConstant16",
};

pub(super) fn check<'a, Module: ReadModule>(
    module: &'a Module,
    device: Option<&Device>,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    let declared = grammar::implied_capabilities(declarations(module).map(|(_, name)| name));
    let computes_8_bits = declared.contains("Int8");
    let computes_16_bits = declared.contains("Int16") || declared.contains("Float16");
    // With untyped pointers, what counts is the width of each access.
    if !(computes_8_bits || computes_16_bits) || declared.contains("UntypedPointersKHR") {
        return Vec::new();
    }

    let types = Types::of(module);
    let mut shortfalls = Vec::new();
    let mut reported = FxHashSet::default();
    for holder in module.header() {
        let Some(pointer) = pointer_type(holder) else { continue };
        let contents = types.pointee(pointer);
        let Some(memory) = memory(pointer.storage_class(), contents) else { continue };
        let needs = [
            (8, memory.for_8_bits, contents.has_8_bits && computes_8_bits),
            (16, memory.for_16_bits, contents.has_16_bits && computes_16_bits),
        ];
        for (bits, capability, is_needed) in needs {
            if is_needed && !declared.contains(capability) && reported.insert(capability) {
                let mut shortfall = undeclared(holder, bits, capability, memory, device);
                if bits == 8 && idle_bytes(module).is_some_and(|idle| idle != IdleBytes::Names) {
                    shortfall = about_padding(shortfall);
                }
                shortfalls.push(shortfall);
            }
        }
    }
    shortfalls
}

/// The author has not asked for those bytes, so only a device that lacks them makes it a fault.
fn about_padding<Inst>(mut shortfall: Shortfall<Inst>) -> Shortfall<Inst> {
    if shortfall.severity == Severity::Warning {
        shortfall.severity = Severity::Note;
    }
    shortfall.note(format!("the bytes are {PADDING}"))
}

/// That of a variable. Memory behind an address has no variable, but only such a type.
fn pointer_type<'a, Inst: ReadInst<'a>>(holder: Inst) -> Option<Inst> {
    if holder.is(Op::Variable) {
        return holder.ty();
    }
    if holder.storage_class() == Some("PhysicalStorageBuffer") { Some(holder) } else { None }
}

fn memory(class: Option<&str>, contents: TypeFacts) -> Option<&'static Memory> {
    match class? {
        "StorageBuffer" | "PhysicalStorageBuffer" | "ShaderRecordBufferKHR" => {
            Some(&STORAGE_BUFFER)
        }
        "Uniform" if contents.is_buffer_block => Some(&STORAGE_BUFFER),
        "Uniform" => Some(&UNIFORM_BUFFER),
        "PushConstant" => Some(&PUSH_CONSTANTS),
        _ => None,
    }
}

fn undeclared<Inst>(
    holder: Inst,
    bits: u32,
    capability: &str,
    memory: &Memory,
    device: Option<&Device>,
) -> Shortfall<Inst> {
    let place = Place::Instruction(holder);
    let data = format!("{bits}-bit data in {}", memory.words);
    let ways = ways_to_capability(capability);
    // Vulkan lets the feature for 8 bits stand in for the one for 16.
    if let Some(device) = device
        && !device.has_any(ways)
        && !device.has_any(ways_to_capability(memory.for_8_bits))
    {
        let note = format!("the SPIR-V does not declare its capability {capability} either");
        return lacking(place, &data, ways, device).note(note);
    }
    let predicate = format!(
        "has {data}, which needs the capability {capability}, and the SPIR-V does not declare it"
    );
    Shortfall::warning(CODE, place, predicate)
        .note(format!("spirv-val accepts that, but the device has to enable {}", any_of(ways)))
}
