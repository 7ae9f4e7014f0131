//! The opcodes and enumerations of the Khronos grammar, and the extended instruction sets.

mod tables;
mod types;

use std::sync::LazyLock;

pub use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use self::tables::{ENUMERATIONS, EXTENDED_SETS, OPCODES};
pub use self::types::{Enumerant, Enumeration, Kind, Needs, Opcode, Slot};

pub fn opcode(number: u32) -> Option<&'static Opcode> {
    OPCODES.get(&number)
}

/// The core opcodes, in the order of their numbers.
pub fn opcodes() -> Vec<&'static Opcode> {
    let mut all: Vec<_> = OPCODES.values().collect();
    all.sort_unstable_by_key(|opcode| opcode.number);
    all
}

/// The core opcode spelled `Op` and `name`, which may be an alias.
pub fn opcode_named(name: &str) -> Option<&'static Opcode> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Opcode>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::default();
        for opcode in OPCODES.values() {
            by_name.extend(opcode.aliases.iter().map(|&alias| (alias, opcode)));
            by_name.insert(opcode.name, opcode);
        }
        by_name
    });
    BY_NAME.get(name).copied()
}

/// The instructions of the set that is imported as `set`, in the order of their numbers.
pub fn extended_set(set: &str) -> &'static [Opcode] {
    match EXTENDED_SETS.iter().find(|(name, _)| *name == set) {
        Some((_, opcodes)) => opcodes,
        None => &[],
    }
}

pub fn extended_opcode(set: &str, number: u32) -> Option<&'static Opcode> {
    let opcodes = extended_set(set);
    let index = opcodes.binary_search_by_key(&number, |opcode| opcode.number).ok()?;
    Some(&opcodes[index])
}

pub fn extended_opcode_named(set: &str, name: &str) -> Option<&'static Opcode> {
    extended_set(set).iter().find(|opcode| opcode.name == name)
}

pub fn enumeration(name: &str) -> Option<&'static Enumeration> {
    ENUMERATIONS.get(name)
}

pub fn capabilities() -> &'static Enumeration {
    &ENUMERATIONS["Capability"]
}

/// The capabilities that declaring these also declares, with themselves.
pub fn implied_capabilities<'a>(
    declared: impl IntoIterator<Item = &'a str>,
) -> FxHashSet<&'static str> {
    let mut all = FxHashSet::default();
    let mut pending = Vec::from_iter(declared);
    while let Some(name) = pending.pop() {
        let Some(capability) = capabilities().named(name) else { continue };
        let is_new = all.insert(capability.name);
        if is_new {
            pending.extend(&capability.needs.capabilities);
        }
    }
    all
}
