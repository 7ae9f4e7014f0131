//! Lays types out, and flattens them into their scalars.
//!
//! `Offset` and `ArrayStride` decide where a type has them. Otherwise the layout is that of OpenCL C,
//! which also serves for the memory of a shader whose layout nobody can see.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::MAX_NESTING;
use spirv_lens_spirv::{Decoration, Op, ReadInst};

use super::{Inst, SpirvModule, input, unknown};
use crate::code::{Field, Format, Lowered, MOST_LANES, Outline, Scalar, Shape, Unmodelled};

pub(super) struct Types<'a> {
    pub module: &'a SpirvModule<'a>,
    pub outlines: RefCell<FxHashMap<usize, Arc<Outline>>>,
    layouts: RefCell<FxHashMap<usize, Lowered<Rc<Layout<'a>>>>>,
    flattened: RefCell<FxHashMap<usize, Lowered<Rc<Flat>>>>,
}

pub(super) struct Layout<'a> {
    pub size: u64,
    alignment: u64,
    pub parts: Parts<'a>,
}

pub(super) enum Parts<'a> {
    None,
    Scalar(Scalar),
    /// A vector, a matrix or an array. A runtime array has no length.
    Elements {
        element: Inst<'a>,
        stride: u64,
        length: Option<u64>,
    },
    /// Each with its offset.
    Members(Vec<(Inst<'a>, u64)>),
}

#[derive(Default)]
pub(super) struct Flat {
    pub shape: Shape,
    pub scalars: Vec<Scalar>,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a SpirvModule<'a>) -> Self {
        Self {
            module,
            outlines: RefCell::default(),
            layouts: RefCell::default(),
            flattened: RefCell::default(),
        }
    }

    pub fn layout(&self, ty: Inst<'a>) -> Lowered<Rc<Layout<'a>>> {
        self.layout_at_depth(ty, 0)
    }

    fn layout_at_depth(&self, ty: Inst<'a>, depth: u32) -> Lowered<Rc<Layout<'a>>> {
        if let Some(known) = self.layouts.borrow().get(&ty.index()) {
            return known.clone();
        }
        if depth > MAX_NESTING {
            return Err(Unmodelled(format!("a type that is nested over {MAX_NESTING} deep")));
        }
        let layout = self.lay_out(ty, depth + 1).map(Rc::new);
        self.layouts.borrow_mut().insert(ty.index(), layout.clone());
        layout
    }

    fn lay_out(&self, ty: Inst<'a>, depth: u32) -> Lowered<Layout<'a>> {
        let scalar = match (ty.op().ok_or_else(|| unknown(ty))?, ty.width()) {
            (Op::TypeVoid, _) => return Ok(Layout { size: 0, alignment: 1, parts: Parts::None }),
            (Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray, _) => {
                return self.lay_out_elements(ty, depth);
            }
            (Op::TypeStruct, _) => return self.lay_out_members(ty, depth),
            (Op::TypeBool, _) => Scalar::BOOL,
            (Op::TypeInt, Some(width @ 1..=0x4000)) => Scalar::Int(width as u16),
            (Op::TypeFloat, Some(16)) if ty.is_bfloat() => Scalar::Float(Format::BFloat),
            (Op::TypeFloat, Some(16)) => Scalar::Float(Format::Half),
            (Op::TypeFloat, Some(32)) => Scalar::F32,
            (Op::TypeFloat, Some(64)) => Scalar::F64,
            (
                Op::TypePointer
                | Op::TypeUntypedPointerKHR
                | Op::TypeImage
                | Op::TypeSampler
                | Op::TypeSampledImage
                | Op::TypeEvent,
                _,
            ) => Scalar::Pointer(self.module.pointer_bits),
            _ => return Err(unknown(ty)),
        };
        let alignment = scalar.bytes().next_power_of_two().min(8);
        Ok(Layout {
            size: scalar.bytes().next_multiple_of(alignment),
            alignment,
            parts: Parts::Scalar(scalar),
        })
    }

    fn lay_out_elements(&self, ty: Inst<'a>, depth: u32) -> Lowered<Layout<'a>> {
        let element = input(ty, 0)?;
        let inner = self.layout_at_depth(element, depth)?;
        let stride = self.module.number(ty, "ArrayStride").unwrap_or(inner.size);
        let length = match ty.op() {
            Some(Op::TypeRuntimeArray) => None,
            // That of a specialization constant is its default.
            Some(Op::TypeArray) => Some(
                input(ty, 1)?
                    .integer(0)
                    .ok_or_else(|| Unmodelled("an array whose length is computed".to_owned()))?,
            ),
            _ => ty.length(),
        };
        let mut layout = Layout {
            size: stride.saturating_mul(length.unwrap_or(0)),
            alignment: inner.alignment,
            parts: Parts::Elements { element, stride, length },
        };
        if ty.is(Op::TypeVector) {
            layout.size =
                layout.size.checked_next_power_of_two().ok_or_else(Unmodelled::malformed)?;
            layout.alignment = layout.size;
        }
        Ok(layout)
    }

    fn lay_out_members(&self, ty: Inst<'a>, depth: u32) -> Lowered<Layout<'a>> {
        let mut offsets = FxHashMap::default();
        for decoration in self.module.decorations_of(ty) {
            match decoration.name {
                "Offset" => offsets.extend(decoration.member.zip(decoration.integer(0))),
                "MatrixStride" => self.check_matrix_stride(ty, decoration, depth)?,
                "RowMajor" => return Err(Unmodelled("a row-major matrix in a buffer".to_owned())),
                _ => {}
            }
        }
        if ty.next().is_some_and(ReadInst::is_continuation) {
            return Err(Unmodelled("a struct that is continued".to_owned()));
        }
        let is_packed = self.module.decoration(ty, "CPacked").is_some();
        let (mut members, mut end, mut alignment) = (Vec::new(), 0_u64, 1);
        for index in 0..ty.operand_count() {
            let member = input(ty, index)?;
            let layout = self.layout_at_depth(member, depth)?;
            let own_alignment = if is_packed { 1 } else { layout.alignment };
            let natural =
                end.checked_next_multiple_of(own_alignment).ok_or_else(Unmodelled::malformed)?;
            let offset = offsets.get(&(index as u64)).copied().unwrap_or(natural);
            members.push((member, offset));
            end = end.max(offset.saturating_add(layout.size));
            alignment = alignment.max(own_alignment);
        }
        let size = end.checked_next_multiple_of(alignment).ok_or_else(Unmodelled::malformed)?;
        Ok(Layout { size, alignment, parts: Parts::Members(members) })
    }

    /// A type has one layout here, so the columns of a member have to be as far apart as usual.
    fn check_matrix_stride(
        &self,
        structure: Inst<'a>,
        stride: &Decoration<Inst<'a>>,
        depth: u32,
    ) -> Lowered<()> {
        let mut ty = input(structure, stride.member.unwrap_or(0) as usize)?;
        while let Parts::Elements { element, stride: usual, .. } =
            self.layout_at_depth(ty, depth)?.parts
        {
            if ty.is(Op::TypeMatrix) && stride.integer(0) != Some(usual) {
                return Err(Unmodelled(
                    "a matrix in a buffer with other than the usual stride".to_owned(),
                ));
            }
            ty = element;
        }
        Ok(())
    }

    pub fn flat(&self, ty: Inst<'a>) -> Lowered<Rc<Flat>> {
        if let Some(known) = self.flattened.borrow().get(&ty.index()) {
            return known.clone();
        }
        let flat = self.flatten(ty).map(|shape| Rc::new(Flat { scalars: shape.scalars(), shape }));
        self.flattened.borrow_mut().insert(ty.index(), flat.clone());
        flat
    }

    fn flatten(&self, ty: Inst<'a>) -> Lowered<Shape> {
        let too_large = || Unmodelled(format!("a value of over {MOST_LANES} scalars"));
        let layout = self.layout(ty)?;
        let mut shape = Shape { fields: Vec::new(), size: layout.size };
        let members = match layout.parts {
            Parts::None => Vec::new(),
            Parts::Scalar(scalar) => {
                return Ok(Shape { fields: vec![Field { offset: 0, scalar }], ..shape });
            }
            Parts::Elements { length, .. } if length > Some(MOST_LANES) => return Err(too_large()),
            Parts::Elements { element, stride, length } => (0..length.unwrap_or(0))
                .map(|index| (element, stride.saturating_mul(index)))
                .collect(),
            Parts::Members(ref members) => members.clone(),
        };
        for (member, offset) in members {
            shape.include(&self.flat(member)?.shape, offset);
            if shape.fields.len() as u64 > MOST_LANES {
                return Err(too_large());
            }
        }
        Ok(shape)
    }

    pub fn scalar(&self, ty: Inst<'a>) -> Lowered<Scalar> {
        match self.layout(ty)?.parts {
            Parts::Scalar(scalar) => Ok(scalar),
            _ => Err(Unmodelled::malformed()),
        }
    }

    /// Which of a value's lanes the member has that these indices lead to.
    pub fn lanes_of_member(
        &self,
        mut ty: Inst<'a>,
        indices: impl Iterator<Item = u64>,
    ) -> Lowered<std::ops::Range<usize>> {
        let count = |ty: Inst<'a>| self.flat(ty).map(|flat| flat.scalars.len());
        let mut start = 0;
        for index in indices {
            match self.layout(ty)?.parts {
                Parts::Elements { element, length, .. } if Some(index) < length => {
                    start += index as usize * count(element)?;
                    ty = element;
                }
                Parts::Members(ref members) if index < members.len() as u64 => {
                    start += members[..index as usize]
                        .iter()
                        .map(|&(member, _)| count(member))
                        .sum::<Lowered<usize>>()?;
                    (ty, _) = members[index as usize];
                }
                _ => return Err(Unmodelled::malformed()),
            }
        }
        Ok(start..start + count(ty)?)
    }
}
