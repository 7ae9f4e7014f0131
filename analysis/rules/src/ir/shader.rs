//! What the rules for Vulkan ask of a module: its stages, its handles and its decorations.

use spirv_lens_llvm::{Attachment, Function, Global, Metadata, Module, Operation, Type};
use spirv_lens_spirv::grammar;

use super::Context;
use crate::stages::Stage;

impl Context<'_> {
    /// Whether the output has to keep Vulkan's rules. A library has to only once it is linked.
    pub(super) fn is_for_vulkan(&self) -> bool {
        let Some(target) = self.target else { return false };
        target.environment.is_vulkan() && !self.shared.stages.is_empty()
    }

    /// The stage of all entry points, if they have the same.
    pub(super) fn sole_stage(&self) -> Option<Stage> {
        match self.shared.stages[..] {
            [stage] if self.is_for_vulkan() => Some(stage),
            _ => None,
        }
    }
}

pub(super) fn stage_of(module: &Module, function: &Function) -> Option<Stage> {
    Stage::of_attribute(module.text_attribute(function, "hlsl.shader")?)
}

/// Whether a value of this type stands for a buffer or an image.
pub(super) fn is_handle(ty: &Type) -> bool {
    let Type::Target(target) = ty else { return false };
    matches!(target.name.as_str(), "spirv.VulkanBuffer" | "spirv.Image" | "spirv.SignedImage")
}

/// The contents of the buffer that a handle stands for, and whether it is a constant buffer.
pub(super) fn buffer_of(handle: &Type) -> Option<(&Type, bool)> {
    const UNIFORM: u32 = 2;
    let Type::Target(target) = handle else { return None };
    match (target.name.as_str(), &target.types[..], &target.integers[..]) {
        ("spirv.VulkanBuffer", [contents], &[class, _]) => Some((contents, class == UNIFORM)),
        _ => None,
    }
}

pub(super) fn is_constant_buffer(handle: &Type) -> bool {
    matches!(buffer_of(handle), Some((_, true)))
}

pub(super) fn makes_handle(operation: &Operation) -> bool {
    operation.calls("llvm.spv.resource.handlefrom")
}

/// Whether `ty` is `target("spirv.Padding", N)`.
pub(super) fn is_padding(ty: &Type) -> bool {
    matches!(ty, Type::Target(target) if target.name == "spirv.Padding")
}

/// In a constant buffer clang pads each element of an array but the last, which it writes after the
/// array: `<{ [3 x <{ T, padding }>], T }>`. This gives the padded element, and the whole length.
pub(super) fn padded_array<'a>(module: &'a Module, ty: &'a Type) -> Option<(&'a Type, u64)> {
    let Type::Struct(outer) = module.resolve(ty) else { return None };
    let [Type::Array(array), last] = &outer.members[..] else { return None };
    let Type::Struct(padded) = module.resolve(&array.element) else { return None };
    match &padded.members[..] {
        [element, padding] if element == last && is_padding(padding) => {
            Some((&array.element, array.length.saturating_add(1)))
        }
        _ => None,
    }
}

pub(super) fn is_nested_padded_array(module: &Module, ty: &Type) -> bool {
    let inner = padded_array(module, ty).and_then(|(padded, _)| module.resolve(padded).member(0));
    inner.is_some_and(|inner| padded_array(module, inner).is_some())
}

/// The `!spirv.Decorations` of a variable.
pub(super) struct Decorations<'a> {
    pub attachment: Option<&'a Attachment>,
    /// The name of each, with its first operand.
    entries: Vec<(&'static str, Option<i64>)>,
}

impl<'a> Decorations<'a> {
    /// `None` unless they are a list of decorations that the grammar knows.
    pub fn of(module: &'a Module, global: &'a Global) -> Option<Self> {
        let attachment = global.attachments.iter().find(|each| each.name == "spirv.Decorations");
        let mut entries = Vec::new();
        if let Some(attachment) = attachment {
            let Metadata::Tuple(list) = module.resolve_metadata(&attachment.node) else {
                return None;
            };
            for entry in list {
                let Metadata::Tuple(fields) = module.resolve_metadata(entry) else { return None };
                let kind = number(fields.first()?)?.try_into().ok()?;
                let name = grammar::enumeration("Decoration")?.get(kind)?.name;
                entries.push((name, fields.get(1).and_then(number)));
            }
        }
        Some(Self { attachment, entries })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|&(known, _)| known == name)
    }

    pub fn operand(&self, name: &str) -> Option<i64> {
        self.entries.iter().find(|&&(known, _)| known == name)?.1
    }

    pub fn builtin(&self) -> Option<&'static str> {
        let number = self.operand("BuiltIn")?.try_into().ok()?;
        Some(grammar::enumeration("BuiltIn")?.get(number)?.name)
    }
}

pub(super) fn number(field: &Metadata) -> Option<i64> {
    let Metadata::Value(value) = field else { return None };
    value.integer()
}
