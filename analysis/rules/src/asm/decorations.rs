//! The decorations that rules look up by their target.

use rustc_hash::FxHashMap;
use spirv_lens_spirv::asm::{Inst, Key};
use spirv_lens_spirv::{Op, ReadInst};

/// Changing one of these has the whole module checked again, so no others are kept.
const KEPT: [&str; 7] = [
    "Block",
    "BufferBlock",
    "ArrayStride",
    "ArrayStrideIdEXT",
    "FPRoundingMode",
    "CooperativeMatrixTransposeEXT",
    "Aliased",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Decorations {
    /// Each with its first parameter, if that is an enumerant.
    by_target: FxHashMap<Key, Vec<(&'static str, Option<&'static str>)>>,
    /// A group may give any id any decoration.
    has_groups: bool,
    /// Saves a look-up for each instruction of most modules.
    pub has_rounding_modes: bool,
}

impl Decorations {
    pub fn add(&mut self, instruction: Inst) {
        match instruction.op() {
            Some(Op::DecorationGroup) => self.has_groups = true,
            Some(Op::Decorate | Op::DecorateId) => {
                if let Some(target) = instruction.operand_id(0)
                    && let Some(name) = instruction.enumerant(1)
                    && KEPT.contains(&name)
                {
                    self.has_rounding_modes |= name == "FPRoundingMode";
                    self.by_target
                        .entry(target)
                        .or_default()
                        .push((name, instruction.enumerant(2)));
                }
            }
            _ => {}
        }
    }

    pub fn has(&self, target: Inst, name: &str) -> bool {
        self.of(target).iter().any(|&(known, _)| known == name)
    }

    /// Whether it is certain that the target has no such decoration.
    pub fn lacks(&self, target: Inst, name: &str) -> bool {
        !self.has_groups && !self.has(target, name)
    }

    pub fn is_block(&self, ty: Inst) -> bool {
        self.has(ty, "Block") || self.has(ty, "BufferBlock")
    }

    pub fn has_groups(&self) -> bool {
        self.has_groups
    }

    pub fn rounding_mode(&self, target: Inst) -> Option<&'static str> {
        self.of(target).iter().find(|&&(name, _)| name == "FPRoundingMode")?.1
    }

    fn of(&self, target: Inst) -> &[(&'static str, Option<&'static str>)] {
        match target.key().and_then(|id| self.by_target.get(&id)) {
            Some(decorations) => decorations,
            None => &[],
        }
    }
}
