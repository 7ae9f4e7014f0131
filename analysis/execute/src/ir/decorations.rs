//! `!spirv.Decorations`, by which the IR asks for SPIR-V's decorations.

use spirv_lens_llvm::Attachment;
use spirv_lens_llvm::view::{Integer, ItemView, Node};
use spirv_lens_spirv::grammar;

use crate::code::Rounding;
use crate::library::Modifiers;

/// The name of each, with its first operand. One that has other operands than numbers is left out.
#[derive(Default)]
pub(super) struct Decorations(Vec<(&'static str, Option<u32>)>);

impl Decorations {
    pub fn among(view: ItemView, attachments: &[Attachment]) -> Self {
        let list = view.attached(attachments, "spirv.Decorations");
        let Some((owner, Node::Tuple(entries))) = list.and_then(|list| view.resolve(&list)) else {
            return Self::default();
        };
        let word = |integer: &Integer| u32::try_from(integer.unsigned()?).ok();
        let read = |entry: &Node| {
            let numbers = owner.integers(entry)?;
            let kind = grammar::enumeration("Decoration")?.get(word(numbers.first()?)?)?;
            Some((kind.name, numbers.get(1).and_then(word)))
        };
        Self(entries.iter().filter_map(read).collect())
    }

    pub fn operand(&self, name: &str) -> Option<u32> {
        let &(_, operand) = self.0.iter().find(|&&(kind, _)| kind == name)?;
        operand
    }

    /// What they change about an instruction's result.
    pub fn modifiers(&self) -> Modifiers {
        let mode = self.operand("FPRoundingMode");
        Modifiers {
            saturates: self.0.iter().any(|&(kind, _)| kind == "SaturatedConversion"),
            rounding: mode.and_then(|mode| Rounding::numbered(mode.into())),
            ..Modifiers::default()
        }
    }
}
