//! Flattens types into their scalars.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::abbreviate;
use spirv_lens_llvm::{DataLayout, FloatKind, Module, Type};

use crate::code::{Field, Format, Lowered, MOST_LANES, Scalar, Shape, Unmodelled};

pub(super) struct Types<'a> {
    module: &'a Module,
    layout: &'a DataLayout,
    pointer: Scalar,
    flattened: RefCell<FxHashMap<Type, Lowered<Rc<Flat>>>>,
    sizes: RefCell<FxHashMap<Type, Option<u64>>>,
}

#[derive(Default)]
pub(super) struct Flat {
    pub shape: Shape,
    pub scalars: Vec<Scalar>,
    /// It has a vector whose lanes share bytes, so the offsets of the fields are not those in memory.
    pub is_bit_packed: bool,
}

pub(super) fn unknown_type(ty: &Type) -> Unmodelled {
    Unmodelled(format!("the type `{}`", abbreviate(&ty.to_string(), 60)))
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module, layout: &'a DataLayout, pointer_bits: u16) -> Self {
        let pointer = Scalar::Pointer(pointer_bits);
        Self { module, layout, pointer, flattened: RefCell::default(), sizes: RefCell::default() }
    }

    pub fn scalar(&self, ty: &Type) -> Lowered<Scalar> {
        Ok(match self.module.resolve(ty) {
            &(Type::Integer(width @ 1..) | Type::Byte(width @ 1..)) if width <= 1 << 14 => {
                Scalar::Int(width as u16)
            }
            Type::Float(FloatKind::Half) => Scalar::Float(Format::Half),
            Type::Float(FloatKind::BFloat) => Scalar::Float(Format::BFloat),
            Type::Float(FloatKind::Float) => Scalar::F32,
            Type::Float(FloatKind::Double) => Scalar::F64,
            Type::Pointer(_) | Type::Target(_) => self.pointer,
            other => return Err(unknown_type(other)),
        })
    }

    /// The distance between two values in an array.
    pub fn size(&self, ty: &Type) -> Lowered<u64> {
        let known = self.sizes.borrow().get(ty).copied();
        let size = known.unwrap_or_else(|| self.layout.size(self.module, ty));
        if known.is_none() {
            self.sizes.borrow_mut().insert(ty.clone(), size);
        }
        size.ok_or_else(|| unknown_type(ty))
    }

    /// The distance between two elements of a structured buffer. The IR reaches them through an
    /// intrinsic and so leaves this to the target, where a `float3` takes 12 bytes as it does in HLSL.
    pub fn stride(&self, element: &Type) -> Lowered<u64> {
        match self.module.resolve(element) {
            Type::Vector(vector) => Ok(vector.length * self.scalar(&vector.element)?.bytes()),
            _ => self.size(element),
        }
    }

    /// Where each member of a struct starts.
    pub fn member_offsets(&self, ty: &Type) -> Lowered<Arc<[u64]>> {
        let Type::Struct(_) = self.module.resolve(ty) else { return Err(Unmodelled::malformed()) };
        self.layout.offsets_in(self.module, ty).ok_or_else(|| unknown_type(ty))
    }

    pub fn flat(&self, ty: &Type) -> Lowered<Rc<Flat>> {
        if let Some(known) = self.flattened.borrow().get(ty) {
            return known.clone();
        }
        let flat = self.flatten(ty).map(|mut flat| {
            flat.scalars = flat.shape.scalars();
            Rc::new(flat)
        });
        self.flattened.borrow_mut().insert(ty.clone(), flat.clone());
        flat
    }

    fn flatten(&self, ty: &Type) -> Lowered<Flat> {
        let resolved = self.module.resolve(ty);
        let mut flat = Flat::default();
        if matches!(resolved, Type::Void | Type::Token | Type::Metadata | Type::Label) {
            return Ok(flat);
        }
        // A type that contains itself, or nests too deep, has no size. So the recursion ends.
        flat.shape.size = self.size(ty)?;
        let mut add = |member: &Type, offset: u64| {
            let member = self.flat(member)?;
            flat.shape.include(&member.shape, offset);
            flat.is_bit_packed |= member.is_bit_packed;
            if flat.shape.fields.len() as u64 > MOST_LANES { Err(too_large()) } else { Ok(()) }
        };
        match resolved {
            Type::Vector(sequence) | Type::Array(sequence) if sequence.length > MOST_LANES => {
                return Err(too_large());
            }
            Type::Vector(vector) => {
                let scalar = self.scalar(&vector.element)?;
                for lane in 0..vector.length {
                    add(&vector.element, lane * scalar.bytes())?;
                }
                flat.is_bit_packed = scalar.bits() % 8 != 0;
                flat.shape.size = flat.shape.size.max(vector.length * scalar.bytes());
            }
            Type::Array(array) => {
                let stride = self.size(&array.element)?;
                for index in 0..array.length {
                    add(&array.element, index * stride)?;
                }
            }
            Type::Struct(structure) => {
                for (member, &offset) in structure.members.iter().zip(&*self.member_offsets(ty)?) {
                    add(member, offset)?;
                }
            }
            _ if is_padding(resolved) => {}
            _ => flat.shape.fields.push(Field { offset: 0, scalar: self.scalar(ty)? }),
        }
        Ok(flat)
    }

    /// Which of a value's lanes the member has that these indices lead to.
    pub fn lanes_of_member(&self, ty: &Type, indices: &[u32]) -> Lowered<std::ops::Range<usize>> {
        let count = |ty: &Type| self.flat(ty).map(|flat| flat.scalars.len());
        let (mut ty, mut start) = (self.module.resolve(ty), 0);
        for &index in indices {
            let member = ty.member(index.into()).ok_or_else(Unmodelled::malformed)?;
            start += match ty {
                Type::Struct(structure) => {
                    structure.members[..index as usize].iter().map(count).sum::<Lowered<usize>>()?
                }
                _ => index as usize * count(member)?,
            };
            ty = self.module.resolve(member);
        }
        Ok(start..start + count(ty)?)
    }
}

pub(super) fn is_padding(ty: &Type) -> bool {
    matches!(ty, Type::Target(target) if target.name == "spirv.Padding")
}

fn too_large() -> Unmodelled {
    Unmodelled(format!("a value of over {MOST_LANES} scalars"))
}
