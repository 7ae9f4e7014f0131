//! One capability stands for the wide or float atomics in all memory, but a device has a feature
//! for buffers, one for shared memory and one for images.

use rustc_hash::FxHashSet;
use spirv_lens_device::{Device, Way, ways_to_capability};
use spirv_lens_spirv::{Op, ReadInst, ReadModule};

use super::ways::lacking;
use crate::platform::declarations;
use crate::platform::shortfall::{Place, Shortfall};

pub(super) fn check<'a, Module: ReadModule>(
    module: &'a Module,
    device: &Device,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    // A capability that the device lacks altogether is reported as such.
    let mut missing: Vec<Way> = Vec::new();
    for (_, capability) in declarations(module).filter(|(_, name)| name.contains("Atomic")) {
        let ways = ways_to_capability(capability);
        if device.has_any(ways) {
            missing.extend(ways.iter().filter(|&&way| !device.has_any(&[way])));
        }
    }
    if missing.is_empty() {
        return Vec::new();
    }

    let mut shortfalls = Vec::new();
    let mut reported = FxHashSet::default();
    for atomic in module.instructions().filter(|each| each.is_atomic()) {
        if let Some((feature, memory)) = feature_of(atomic)
            && let Some(&way) = missing.iter().find(|way| way.name() == Some(&feature))
            && reported.insert(feature)
        {
            let need = format!("`Op{}` in {memory}", atomic.mnemonic());
            shortfalls.push(lacking(Place::Instruction(atomic), &need, &[way], device));
        }
    }
    shortfalls
}

/// The name that its feature would have, and words for the memory that it works on.
fn feature_of<'a>(atomic: impl ReadInst<'a>) -> Option<(String, &'static str)> {
    let pointer = atomic.input(0)?.ty()?;
    let (memory, words) = match pointer.storage_class()? {
        "StorageBuffer" | "Uniform" | "PhysicalStorageBuffer" => ("Buffer", "a buffer"),
        "Workgroup" => ("Shared", "shared memory"),
        "Image" => ("Image", "an image"),
        _ => return None,
    };
    let ty = atomic.ty().or(pointer.pointee())?;
    let kind = if ty.is(Op::TypeInt) { "Int" } else { "Float" };
    let operation = match atomic.op()? {
        Op::AtomicFAddEXT => "AtomicAdd",
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => "AtomicMinMax",
        _ => "Atomics",
    };
    Some((format!("shader{memory}{kind}{}{operation}", ty.width()?), words))
}
