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
    Inside {
        path: Vec<Selection>,
        into: u64,
    },
    /// It is between or after the members of what the path leads to.
    Padding {
        path: Vec<Selection>,
    },
    Outside {
        size: u64,
    },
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
            Type::Struct(structure) => {
                let offsets = self.data.member_offsets(self.module, structure)?;
                offsets.get(usize::try_from(index).ok()?).map(|offset| offset.cast_signed())
            }
            sequence => self.size(sequence.member(0)?)?.cast_signed().checked_mul(index),
        }
    }

    /// How far a `getelementptr` moves its pointer.
    pub fn offset<'a>(&self, gep: &'a Operation) -> Option<Offset<'a>> {
        // The first index steps through an array that the type leaves implicit.
        let mut container = Type::array(0, gep.element_type()?.clone());
        let mut offset = Offset::default();
        for index in &gep.operands[1..] {
            let selected = self.module.select(&container, index)?.clone();
            match index.integer() {
                Some(0) => {}
                Some(index) => {
                    offset.constant =
                        offset.constant.checked_add(self.start_of(&container, index)?)?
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
        let is_unbounded =
            |ty: &Type| matches!(self.module.resolve(ty), Type::Array(array) if array.length == 0);
        let mut offset = u64::try_from(offset)
            .ok()
            .filter(|&offset| offset < size || is_unbounded(ty))
            .ok_or(Miss::Outside { size })?;
        let (mut path, mut container) = (Vec::new(), ty.clone());
        while offset > 0 || path.is_empty() {
            let (index, start) = match self.module.resolve(&container) {
                Type::Struct(structure) => {
                    let starts =
                        self.data.member_offsets(self.module, structure).ok_or(Miss::Unsized)?;
                    let index =
                        starts.iter().rposition(|&start| start <= offset).ok_or(Miss::Unsized)?;
                    (index as u64, starts[index])
                }
                Type::Array(sequence) | Type::Vector(sequence) => {
                    let stride = self
                        .size(&sequence.element)
                        .filter(|&stride| stride > 0)
                        .ok_or(Miss::Unsized)?;
                    if offset / stride >= sequence.length && !is_unbounded(&container) {
                        return Err(Miss::Padding { path });
                    }
                    (offset / stride, offset - offset % stride)
                }
                _ if offset == 0 => break,
                _ => return Err(Miss::Inside { path, into: offset }),
            };
            let selected =
                self.module.resolve(&container).member(index).ok_or(Miss::Unsized)?.clone();
            offset -= start;
            if offset > 0
                && self.size(&selected).is_some_and(|size| offset >= size)
                && !is_unbounded(&selected)
            {
                return Err(Miss::Padding { path });
            }
            path.push(Selection { container, index: Some(index), selected: selected.clone() });
            container = selected;
        }
        Ok(path)
    }
}

impl Module {
    /// What `index` selects in `container`.
    pub fn select<'a>(&'a self, container: &'a Type, index: &Operand) -> Option<&'a Type> {
        match self.resolve(container) {
            structure @ Type::Struct(_) => structure.member(index.integer()?.try_into().ok()?),
            sequence => sequence.member(0),
        }
    }

    /// The path that `indices` take through `ty`.
    pub fn path_of(&self, ty: &Type, indices: &[Operand]) -> Option<Vec<Selection>> {
        let mut container = ty.clone();
        let step = |index: &Operand| {
            let selected = self.select(&container, index)?.clone();
            let container = std::mem::replace(&mut container, selected.clone());
            Some(Selection { container, index: index.integer().map(i64::cast_unsigned), selected })
        };
        indices.iter().map(step).collect()
    }

    /// The type that a `getelementptr`'s own indices lead to.
    pub fn indexed_type<'a>(&'a self, gep: &'a Operation) -> Option<&'a Type> {
        gep.operands
            .iter()
            .skip(2)
            .try_fold(gep.element_type()?, |ty, index| self.select(ty, index))
    }

    /// `ty`, its first member, that one's first member, and so on: all that starts where `ty` does.
    pub fn leading_types<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(ty), |ty| self.resolve(ty).member(0)).take(MAX_NESTING as usize)
    }
}

impl Operation {
    /// The offset of a `getelementptr i8`.
    pub fn byte_offset(&self) -> Option<&Operand> {
        match &*self.operands {
            [_, offset]
                if self.opcode == Opcode::GetElementPtr
                    && self.element_type() == Some(&Type::I8) =>
            {
                Some(offset)
            }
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
