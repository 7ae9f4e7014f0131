//! The facts that hold for a whole module.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Dictionary;
use spirv_lens_base::Environment;
use spirv_lens_spirv::asm::{Assembly, Key};
use spirv_lens_spirv::{Op, ReadInst, grammar};

use super::decorations::Decorations;

/// The capabilities that let a shader keep 8- or 16-bit values in memory. Those for uniform buffers
/// imply one of these.
const NARROW_STORAGE: [&str; 5] = [
    "StorageBuffer8BitAccess",
    "StorageBuffer16BitAccess",
    "StoragePushConstant8",
    "StoragePushConstant16",
    "StorageInputOutput16",
];

/// The name of the first pointer type for each storage class and pointee.
pub(super) type PointerTypes = FxHashMap<(&'static str, Key), String>;

/// What the instructions outside the functions declare for the whole module.
#[derive(Debug, Default)]
pub struct Declared {
    /// With those that they imply.
    pub(super) capabilities: FxHashSet<&'static str>,
    /// It is a shader that may keep 8- or 16-bit values in memory.
    pub(super) has_narrow_storage: bool,
    pub(super) extensions: FxHashSet<String>,
    /// The addressing model, such as `Logical`.
    pub(super) addressing: Option<&'static str>,
    /// Such as `GLSL450`.
    pub(super) memory_model: Option<&'static str>,
    pub(super) decorations: Decorations,
    /// What the module is validated for, such as `vulkan1.3`. It is empty if that is not known.
    pub(super) environment: String,
    pub(super) validator_flags: Vec<String>,
    pub(super) entry_points: FxHashSet<Key>,
    pub(super) forward_pointers: FxHashSet<Key>,
    /// Some instruction is not understood, so more may be declared than is known here.
    pub(super) is_uncertain: bool,
    /// A cache, filled when a fix first needs a pointer type.
    pub(super) pointer_types: OnceLock<PointerTypes>,
    /// The ids outside functions, once one is undefined.
    pub(super) dictionary: OnceLock<Dictionary>,
}

impl Declared {
    pub fn new(module: &Assembly) -> Self {
        let mut declared = Self { is_uncertain: module.has_raw_words(), ..Self::default() };
        let mut capabilities = Vec::new();
        for instruction in module.header() {
            match instruction.op() {
                Some(Op::Capability) => {
                    declared.is_uncertain |= !instruction.is_sound();
                    capabilities.extend(instruction.enumerant(0));
                }
                Some(Op::Extension) => {
                    declared.extensions.extend(instruction.string(0).map(str::to_owned));
                }
                // Each variant of the module is checked as if all conditions held.
                Some(Op::ConditionalCapabilityINTEL) => {
                    declared.is_uncertain |= !instruction.is_sound();
                    capabilities.extend(instruction.enumerant(1));
                }
                Some(Op::ConditionalExtensionINTEL) => {
                    declared.extensions.extend(instruction.string(1).map(str::to_owned));
                }
                Some(Op::ConditionalEntryPointINTEL) => {
                    declared.entry_points.extend(instruction.operand_id(2));
                }
                Some(Op::MemoryModel) => {
                    declared.addressing = instruction.enumerant(0);
                    declared.memory_model = instruction.enumerant(1);
                }
                Some(Op::EntryPoint) => declared.entry_points.extend(instruction.operand_id(1)),
                Some(Op::TypeForwardPointer) => {
                    declared.forward_pointers.extend(instruction.operand_id(0));
                }
                _ => declared.decorations.add(instruction),
            }
        }
        declared.capabilities = grammar::implied_capabilities(capabilities);
        declared.has_narrow_storage = declared.capabilities.contains("Shader")
            && NARROW_STORAGE.iter().any(|name| declared.capabilities.contains(name));
        declared
    }

    /// Tells the rules what spirv-val is run with.
    #[doc(hidden)]
    pub fn validated_for(self, environment: &Environment, validator_flags: &[String]) -> Self {
        Self {
            environment: environment.to_string(),
            validator_flags: validator_flags.to_vec(),
            ..self
        }
    }

    /// Whether it declares this capability, or one that implies it.
    pub(super) fn has(&self, capability: &str) -> bool {
        self.capabilities.contains(capability)
    }

    /// Whether spirv-val is told to allow pointers that only become legal once they are optimized.
    pub(super) fn has_relaxed_pointers(&self) -> bool {
        let relaxes = |flag: &String| {
            flag == "--relax-logical-pointer" || flag == "--before-hlsl-legalization"
        };
        self.validator_flags.iter().any(relaxes)
    }

    /// Whether every pointer has an address, as in a kernel.
    pub fn is_physical(&self) -> bool {
        matches!(self.addressing, Some("Physical32" | "Physical64"))
    }

    /// Whether some pointers have no address, as in a shader.
    pub(super) fn has_logical_pointers(&self) -> bool {
        matches!(self.addressing, Some("Logical" | "PhysicalStorageBuffer64"))
    }

    /// Whether pointers into `class` have no address.
    pub(super) fn is_logical(&self, class: &str) -> bool {
        match self.addressing {
            Some("Logical") => true,
            Some("PhysicalStorageBuffer64") => class != "PhysicalStorageBuffer",
            _ => false,
        }
    }

    /// Whether every rule would come to the same result under both.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.capabilities == other.capabilities
            && self.extensions == other.extensions
            && self.addressing == other.addressing
            && self.memory_model == other.memory_model
            && self.decorations == other.decorations
            && self.is_uncertain == other.is_uncertain
            && self.entry_points == other.entry_points
            && self.forward_pointers == other.forward_pointers
    }
}
