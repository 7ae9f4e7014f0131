//! How large each type is at least, and whether it holds narrow numbers.

use rustc_hash::FxHashMap;
use spirv_lens_spirv::{Op, ReadInst, ReadModule};

#[derive(Clone, Copy, Default)]
pub(super) struct TypeFacts {
    /// In bytes, with the offsets and strides that are declared and no other padding. An array
    /// whose length can be specialised counts as empty.
    pub least_size: u64,
    pub has_8_bits: bool,
    pub has_16_bits: bool,
    /// It is a struct with this decoration, or an array of those.
    pub is_block: bool,
    pub is_buffer_block: bool,
}

pub(super) struct Types<Id> {
    facts: FxHashMap<Id, TypeFacts>,
    /// By type, member and name. One without a number has 0.
    decorations: FxHashMap<(Id, Option<u64>, &'static str), u64>,
}

impl<Id: Copy + Eq + std::hash::Hash> Types<Id> {
    /// A type comes after those that it is made of, so one pass is enough.
    pub fn of<'a, Module: ReadModule>(module: &'a Module) -> Self
    where
        Module::Inst<'a>: ReadInst<'a, Id = Id>,
    {
        let mut types = Self { facts: FxHashMap::default(), decorations: FxHashMap::default() };
        for decoration in module.decorations() {
            if let Some(id) = decoration.target.result_id() {
                let key = (id, decoration.member, decoration.name);
                types.decorations.insert(key, decoration.integer(0).unwrap_or_default());
            }
        }
        for ty in module.header().filter(|each| each.is_type()) {
            if let Some(id) = ty.result_id() {
                let facts = types.work_out(ty, id);
                types.facts.insert(id, facts);
            }
        }
        types
    }

    /// Of what a pointer type points to.
    pub fn pointee<'a>(&self, pointer: impl ReadInst<'a, Id = Id>) -> TypeFacts {
        self.get(pointer.pointee().and_then(ReadInst::result_id))
    }

    /// Of what a variable holds.
    pub fn contents<'a>(&self, variable: impl ReadInst<'a, Id = Id>) -> TypeFacts {
        variable.ty().map(|pointer| self.pointee(pointer)).unwrap_or_default()
    }

    fn get(&self, id: Option<Id>) -> TypeFacts {
        id.and_then(|id| self.facts.get(&id)).copied().unwrap_or_default()
    }

    fn work_out<'a>(&self, ty: impl ReadInst<'a, Id = Id>, id: Id) -> TypeFacts {
        match ty.op() {
            // Vulkan counts it as 32 bits.
            Some(Op::TypeBool) => TypeFacts { least_size: 4, ..TypeFacts::default() },
            Some(Op::TypePointer) => TypeFacts { least_size: 8, ..TypeFacts::default() },
            Some(Op::TypeInt | Op::TypeFloat) => {
                let width = ty.width().unwrap_or_default();
                let (has_8_bits, has_16_bits) = (width == 8, width == 16);
                TypeFacts { least_size: width / 8, has_8_bits, has_16_bits, ..TypeFacts::default() }
            }
            Some(Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray) => {
                self.sequence(ty, id)
            }
            Some(Op::TypeStruct) => self.structure(ty, id),
            _ => TypeFacts::default(),
        }
    }

    fn sequence<'a>(&self, ty: impl ReadInst<'a, Id = Id>, id: Id) -> TypeFacts {
        let element = self.get(ty.operand_id(0));
        let stride = self.decorations.get(&(id, None, "ArrayStride")).copied();
        let stride = stride.unwrap_or(element.least_size);
        let least_size = match ty.length() {
            Some(0) | None => 0,
            Some(length) => stride.saturating_mul(length - 1).saturating_add(element.least_size),
        };
        TypeFacts { least_size, ..element }
    }

    fn structure<'a>(&self, ty: impl ReadInst<'a, Id = Id>, id: Id) -> TypeFacts {
        let mut facts = TypeFacts {
            is_block: self.decorations.contains_key(&(id, None, "Block")),
            is_buffer_block: self.decorations.contains_key(&(id, None, "BufferBlock")),
            ..TypeFacts::default()
        };
        for index in 0..ty.operand_count() {
            let member = self.get(ty.operand_id(index));
            let offset = self.decorations.get(&(id, Some(index as u64), "Offset")).copied();
            let end = offset.unwrap_or(facts.least_size).saturating_add(member.least_size);
            facts.least_size = facts.least_size.max(end);
            facts.has_8_bits |= member.has_8_bits;
            facts.has_16_bits |= member.has_16_bits;
        }
        facts
    }
}
