//! What a rule has at hand.

use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;
use spirv_lens_spirv::asm::{Assembly, Inst};

use super::declared::{Declared, PointerTypes};

/// A module, with the target that it is checked for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Assembly,
    pub declared: &'a Declared,
    pub version: SpirvVersion,
    pub is_vulkan: bool,
    /// The capabilities of the user's device, if they are listed.
    pub device: Option<&'a [String]>,
}

impl<'a> Context<'a> {
    /// The name of the type that points to `pointee` in `class`, if the module has one.
    pub(super) fn pointer_type(&self, class: &'static str, pointee: Inst) -> Option<&'a str> {
        let all = self.declared.pointer_types.get_or_init(|| pointer_types(self.module));
        all.get(&(class, pointee.key()?)).map(String::as_str)
    }
}

fn pointer_types(module: &Assembly) -> PointerTypes {
    let mut names = FxHashMap::default();
    for ty in module.header() {
        // An id that is defined twice stands for its first definition.
        if ty.is_sound()
            && let Some(class) = ty.storage_class()
            && let Some(pointee) = ty.pointee().and_then(Inst::key)
            && let Some(id) = ty.key()
            && module.definition(id) == Some(ty)
        {
            names.entry((class, pointee)).or_insert_with(|| ty.name().to_owned());
        }
    }
    names
}
