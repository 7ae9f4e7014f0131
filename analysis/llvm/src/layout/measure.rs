//! Measures a type, and remembers the named ones for as long as their definitions stand.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use spirv_lens_base::MAX_NESTING;

use super::DataLayout;
use crate::{Module, StructType, Type};

/// The width of a type in bits, without padding, and its alignment in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub bits: u64,
    pub align: u64,
    /// How many types deep it is. One that is too deep has no shape, whatever was measured before.
    nesting: u32,
}

impl Shape {
    fn flat(bits: u64, align: u64) -> Self {
        Self { bits, align, nesting: 0 }
    }

    /// A width that is not listed is aligned to its size, rounded up to a power of two.
    fn listed_or_natural(alignments: &BTreeMap<u64, u64>, bits: u64) -> Option<Self> {
        let align = match alignments.get(&bits) {
            Some(&listed) => listed,
            None => bits.div_ceil(8).checked_next_power_of_two()?,
        };
        Some(Self::flat(bits, align))
    }

    /// This shape, for a type whose deepest part is `nesting` deep.
    fn around(self, nesting: u32) -> Option<Self> {
        if nesting < MAX_NESTING { Some(Self { nesting: nesting + 1, ..self }) } else { None }
    }

    /// In bytes, with padding.
    pub fn size(self) -> Option<u64> {
        self.bits.div_ceil(8).checked_next_multiple_of(self.align)
    }
}

#[derive(Clone, Debug)]
pub(super) struct NamedShape {
    shape: Shape,
    /// Where each member starts, if it names a struct.
    pub offsets: Option<Arc<[u64]>>,
}

/// The named types of a module that have been measured, by layout.
#[derive(Debug, Default)]
pub(crate) struct Measured(RwLock<Vec<(DataLayout, NamedShapes)>>);

/// `None` for a type with no fixed size.
type NamedShapes = FxHashMap<Type, Option<NamedShape>>;

impl Measured {
    fn get(&self, layout: &DataLayout, ty: &Type) -> Option<Option<NamedShape>> {
        let by_layout = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (_, shapes) = by_layout.iter().find(|(each, _)| each == layout)?;
        shapes.get(ty).cloned()
    }

    fn insert(&self, layout: &DataLayout, ty: &Type, shape: Option<NamedShape>) {
        let mut by_layout = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let (_, shapes) = match by_layout.iter_mut().find(|(each, _)| each == layout) {
            Some(known) => known,
            None => by_layout.push_mut((layout.clone(), NamedShapes::default())),
        };
        shapes.insert(ty.clone(), shape);
    }
}

/// Two modules are the same however much of each has been measured.
impl PartialEq for Measured {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

pub(super) struct Measure<'a> {
    layout: &'a DataLayout,
    module: &'a Module,
    /// How many types are around the one that is being measured.
    depth: u32,
}

impl<'a> Measure<'a> {
    pub fn new(layout: &'a DataLayout, module: &'a Module) -> Self {
        Self { layout, module, depth: 0 }
    }

    pub fn shape(&mut self, ty: &Type) -> Option<Shape> {
        let layout = self.layout;
        match ty {
            Type::Integer(bits) | Type::Byte(bits) => {
                // A width that is not listed is aligned as the next wider one, or as the widest.
                let bits = u64::from(*bits);
                let next_wider = layout.integers.range(bits..).next();
                let (_, &align) = next_wider.or(layout.integers.last_key_value())?;
                Some(Shape::flat(bits, align))
            }
            Type::Float(kind) => Shape::listed_or_natural(&layout.floats, kind.bits().into()),
            Type::Pointer(space) => {
                let &(bits, align) = layout.pointers.get(&space.0).or(layout.pointers.get(&0))?;
                Some(Shape::flat(bits, align))
            }
            Type::Vector(vector) => {
                let element = self.part(&vector.element)?;
                let bits = element.bits.checked_mul(vector.length)?;
                if layout.aligns_vectors_as_elements && !layout.vectors.contains_key(&bits) {
                    return Shape::flat(bits, element.align).around(element.nesting);
                }
                Shape::listed_or_natural(&layout.vectors, bits)?.around(element.nesting)
            }
            Type::Array(array) => {
                let element = self.part(&array.element)?;
                let bytes = element.size()?.checked_mul(array.length)?;
                Shape::flat(bytes.checked_mul(8)?, element.align).around(element.nesting)
            }
            Type::Struct(structure) => Some(self.structure(structure)?.0),
            Type::Named(_) => Some(self.named(ty)?.shape),
            Type::Target(target) => match (target.name.as_str(), target.integers.as_slice()) {
                ("spirv.Padding", &[bytes]) => Some(Shape::flat(u64::from(bytes) * 8, 1)),
                (name, _) if name.starts_with("spirv.") => self.shape(&Type::PTR),
                _ => None,
            },
            _ => None,
        }
    }

    /// The shape of a type inside another. One that contains itself runs into the limit.
    fn part(&mut self, ty: &Type) -> Option<Shape> {
        if self.depth >= MAX_NESTING {
            return None;
        }
        self.depth += 1;
        let shape = self.shape(ty);
        self.depth -= 1;
        shape
    }

    pub fn named(&mut self, ty: &Type) -> Option<NamedShape> {
        let measured = &self.module.measured;
        if let Some(known) = measured.get(self.layout, ty) {
            return known;
        }
        let found = self.definition(self.module.resolve(ty));
        // Inside another type, it may have failed only since the two are too deep together.
        if found.is_some() || self.depth == 0 {
            measured.insert(self.layout, ty, found.clone());
        }
        found
    }

    fn definition(&mut self, resolved: &Type) -> Option<NamedShape> {
        match resolved {
            // It is opaque or undefined.
            Type::Named(_) => None,
            Type::Struct(structure) => {
                let (shape, offsets) = self.structure(structure)?;
                Some(NamedShape { shape, offsets: Some(offsets.into()) })
            }
            other => Some(NamedShape { shape: self.shape(other)?, offsets: None }),
        }
    }

    /// With where each member starts.
    pub fn structure(&mut self, structure: &StructType) -> Option<(Shape, Vec<u64>)> {
        let mut offsets = Vec::with_capacity(structure.members.len());
        let mut offset: u64 = 0;
        let mut align = if structure.packed { 1 } else { self.layout.aggregate };
        let mut nesting = 0;
        for member in &structure.members {
            let member = self.part(member)?;
            if !structure.packed {
                offset = offset.checked_next_multiple_of(member.align)?;
                align = align.max(member.align);
            }
            offsets.push(offset);
            offset = offset.checked_add(member.size()?)?;
            nesting = nesting.max(member.nesting);
        }
        let bytes = offset.checked_next_multiple_of(align)?;
        Some((Shape::flat(bytes.checked_mul(8)?, align).around(nesting)?, offsets))
    }
}
