//! What a `getelementptr` selects: as a byte offset, and as a path through a type.

use spirv_lens_base::MAX_NESTING;

use crate::{DataLayout, Module, Opcode, Operand, Operation, Type};

/// A module with the layout that it is compiled for.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub module: &'a Module,
    pub data: &'a DataLayout,
}

/// A constant number of bytes, plus each dynamic index times its stride.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offset<'a> {
    pub constant: i64,
    pub scaled: Vec<(&'a Operand, u64)>,
}

/// One index into a struct, an array or a vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub container: Type,
    /// `None` for one that is computed at run time.
    pub index: Option<u64>,
    pub selected: Type,
}

/// Why no member starts at an offset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It is `into` bytes into the scalar that the path leads to.
    Inside { path: Vec<Selection>, into: u64 },
    /// It is between or after the members of what the path leads to.
    Padding { path: Vec<Selection> },
    /// It is before or after the whole type, which has `size` bytes.
    Outside { size: u64 },
    /// A type on the way has no size, or nothing in it has.
    Unsized,
}

impl Layout<'_> {
    pub fn size(&self, ty: &Type) -> Option<u64> {
        self.data.size(self.module, ty)
    }

    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        self.data.store_size(self.module, ty)
    }

    /// Where the member or element `index` of `container` starts.
    pub fn start_of(&self, container: &Type, index: i64) -> Option<i64> {
        match self.module.resolve(container) {
            Type::Struct(_) => {
                let offsets = self.data.offsets_in(self.module, container)?;
                let offset = offsets.get(usize::try_from(index).ok()?)?;
                Some(offset.cast_signed())
            }
            sequence => {
                let stride = self.size(sequence.member(0)?)?;
                stride.cast_signed().checked_mul(index)
            }
        }
    }

    /// How far a `getelementptr` moves its pointer.
    pub fn offset<'a>(&self, gep: &'a Operation) -> Option<Offset<'a>> {
        // The first index steps through an array that the type leaves implicit.
        let mut container = Type::array(0, gep.element_type()?.clone());
        let mut offset = Offset::default();
        for index in &gep.operands[1..] {
            let selected = self.module.select(&container, index)?.clone();
            match index.index() {
                Some(0) => {}
                Some(index) => {
                    let start = self.start_of(&container, index)?;
                    offset.constant = offset.constant.checked_add(start)?;
                }
                None => offset.scaled.push((index, self.size(&selected)?)),
            }
            container = selected;
        }
        Some(offset)
    }

    /// The path to the outermost member of `ty` that starts at `offset`. It has at least one step,
    /// as the backend's has.
    pub fn path_to(&self, ty: &Type, offset: i64) -> Result<Vec<Selection>, Miss> {
        let size = self.size(ty).ok_or(Miss::Unsized)?;
        let Ok(mut offset) = u64::try_from(offset) else { return Err(Miss::Outside { size }) };
        if offset >= size && !self.is_unbounded(ty) {
            return Err(Miss::Outside { size });
        }
        let mut path = Vec::new();
        let mut container = ty.clone();
        while offset > 0 || path.is_empty() {
            let resolved = self.module.resolve(&container);
            let index = match resolved {
                Type::Struct(_) => {
                    let starts =
                        self.data.offsets_in(self.module, &container).ok_or(Miss::Unsized)?;
                    let started = starts.partition_point(|&start| start <= offset);
                    let index = started.checked_sub(1).ok_or(Miss::Unsized)?;
                    offset -= starts[index];
                    index as u64
                }
                Type::Array(sequence) | Type::Vector(sequence) => {
                    let Some(stride @ 1..) = self.size(&sequence.element) else {
                        return Err(Miss::Unsized);
                    };
                    let index = offset / stride;
                    if index >= sequence.length && !self.is_unbounded(&container) {
                        return Err(Miss::Padding { path });
                    }
                    offset %= stride;
                    index
                }
                _ if offset == 0 => break,
                _ => return Err(Miss::Inside { path, into: offset }),
            };
            let selected = resolved.member(index).ok_or(Miss::Unsized)?.clone();
            if offset > 0 && self.is_past_end(&selected, offset) {
                return Err(Miss::Padding { path });
            }
            path.push(Selection { container, index: Some(index), selected: selected.clone() });
            container = selected;
        }
        Ok(path)
    }

    fn is_past_end(&self, ty: &Type, offset: u64) -> bool {
        let Some(size) = self.size(ty) else { return false };
        offset >= size && !self.is_unbounded(ty)
    }

    /// `[0 x T]` stands for an array whose length is known only at run time.
    fn is_unbounded(&self, ty: &Type) -> bool {
        matches!(self.module.resolve(ty), Type::Array(array) if array.length == 0)
    }
}

impl Module {
    /// What `index` selects in `container`.
    pub fn select<'a>(&'a self, container: &'a Type, index: &Operand) -> Option<&'a Type> {
        match self.resolve(container) {
            structure @ Type::Struct(_) => structure.member(index.index()?.try_into().ok()?),
            sequence => sequence.member(0),
        }
    }

    /// The path that `indices` take through `ty`.
    pub fn path_of(&self, ty: &Type, indices: &[Operand]) -> Option<Vec<Selection>> {
        let mut path = Vec::with_capacity(indices.len());
        let mut container = ty;
        for index in indices {
            let selected = self.select(container, index)?;
            path.push(Selection {
                container: container.clone(),
                index: index.index().map(i64::cast_unsigned),
                selected: selected.clone(),
            });
            container = selected;
        }
        Some(path)
    }

    /// The type that a `getelementptr`'s own indices lead to.
    pub fn indexed_type<'a>(&'a self, gep: &'a Operation) -> Option<&'a Type> {
        let mut ty = gep.element_type()?;
        // Neither the pointer nor the first index selects a member.
        for index in gep.operands.iter().skip(2) {
            ty = self.select(ty, index)?;
        }
        Some(ty)
    }

    /// `ty`, its first member, that one's first member, and so on: all that starts where `ty` does.
    pub fn leading_types<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(ty), |ty| self.resolve(ty).member(0)).take(MAX_NESTING as usize)
    }
}

impl Operation {
    /// The offset of a `getelementptr i8`.
    pub fn byte_offset(&self) -> Option<&Operand> {
        match (self.opcode, self.element_type(), &*self.operands) {
            (Opcode::GetElementPtr, Some(Type::Integer(8)), [_, offset]) => Some(offset),
            _ => None,
        }
    }

    /// The pointer of a load, a store or an atomic, with the type that is read or written.
    pub fn access(&self) -> Option<(&Operand, &Type)> {
        match (self.opcode, &*self.operands) {
            (Opcode::Load, [pointer]) => Some((pointer, &self.ty)),
            (Opcode::Store, [value, pointer])
            | (Opcode::AtomicRmw | Opcode::CmpXchg, [pointer, value, ..]) => {
                Some((pointer, &value.ty))
            }
            _ => None,
        }
    }

    /// The pointer that a store, an atomic, a `memcpy` or a `memset` writes through.
    pub fn written(&self) -> Option<&Operand> {
        match self.opcode {
            Opcode::Load => None,
            Opcode::Call if self.calls("llvm.mem") => self.arguments().first(),
            _ => self.access().map(|(pointer, _)| pointer),
        }
    }
}
