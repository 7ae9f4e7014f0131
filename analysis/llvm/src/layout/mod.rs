//! Sizes, alignments and offsets, by the rules of the language reference's "Data Layout" section.

mod measure;

use std::collections::BTreeMap;
use std::sync::Arc;

use spirv_lens_base::Triple;

use self::measure::Measure;
pub(crate) use self::measure::Measured;
use crate::{Module, StructType, Type};

/// A `target datalayout`. Widths are in bits, as the string has them; sizes and alignments are in
/// bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    /// The alignment by width, as for `floats` and `vectors`.
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    /// `ve`: a vector of a width that is not listed has the alignment of its element.
    aligns_vectors_as_elements: bool,
    /// Width and alignment, by address space.
    pointers: BTreeMap<u32, (u64, u64)>,
    /// The least alignment of a struct that is not packed.
    aggregate: u64,
}

impl DataLayout {
    /// Reads a layout string over LLVM's defaults, and passes over the parts that say nothing of
    /// sizes.
    pub fn parse(text: &str) -> Self {
        let mut layout = Self {
            integers: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: [(16, 2), (32, 4), (64, 8), (128, 16)].into(),
            vectors: [(64, 8), (128, 16)].into(),
            aligns_vectors_as_elements: false,
            pointers: [(0, (64, 8))].into(),
            aggregate: 1,
        };
        if text.split('-').any(|part| part == "ve") {
            layout.aligns_vectors_as_elements = true;
            layout.vectors.clear();
        }
        for part in text.split('-') {
            layout.apply(part);
        }
        layout
    }

    /// Takes in one part of a layout string, such as `i64:64` or `p1:32:32`.
    fn apply(&mut self, part: &str) {
        let Some((kind, fields)) = part.split_at_checked(1) else { return };
        let Some(numbers) = parse_fields(fields) else { return };
        let bytes = |bits: u64| (bits / 8).max(1);
        match (kind, numbers.as_slice()) {
            ("i", &[width, align, ..]) => {
                self.integers.insert(width, bytes(align));
            }
            ("f", &[width, align, ..]) => {
                self.floats.insert(width, bytes(align));
            }
            ("v", &[width, align, ..]) => {
                self.vectors.insert(width, bytes(align));
            }
            ("p", &[space, width, align, ..]) => {
                self.pointers.insert(space as u32, (width, bytes(align)));
            }
            ("a", &[_, align, ..]) => self.aggregate = bytes(align),
            _ => {}
        }
    }

    /// The layout that llc uses for kernels, and before LLVM 23 for shaders, whatever the file
    /// declares.
    pub fn spirv(pointer_bits: u32) -> Self {
        const VECTORS: &str =
            "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
        Self::parse(&format!("e-p:{pointer_bits}:{pointer_bits}-i64:64-{VECTORS}"))
    }

    /// The layout that this release of LLVM uses for `triple`.
    #[doc(hidden)]
    pub fn of_backend(triple: &Triple, llvm_major: u32) -> Self {
        if triple.is_logical() && llvm_major >= 23 {
            return Self::parse("e-ve-i64:64");
        }
        Self::spirv(triple.pointer_bits())
    }

    /// The layout that the byte offsets in `module` are meant for: of those that releases of LLVM
    /// have for `triple`, the one that aligns vectors as the file declares. `None` if it declares
    /// no layout.
    #[doc(hidden)]
    pub fn meant_by(module: &Module, triple: &Triple) -> Option<Self> {
        let declared = Self::parse(module.declared_layout()?);
        let llvm_major = if declared.aligns_vectors_as_elements { 23 } else { 22 };
        Some(Self::of_backend(triple, llvm_major))
    }

    /// The distance between two values of `ty` in an array. `None` for a type with no fixed size.
    pub fn size(&self, module: &Module, ty: &Type) -> Option<u64> {
        Measure::new(self, module).shape(ty)?.size()
    }

    /// The bytes that a store of `ty` writes.
    pub fn store_size(&self, module: &Module, ty: &Type) -> Option<u64> {
        Some(Measure::new(self, module).shape(ty)?.bits.div_ceil(8))
    }

    pub fn align(&self, module: &Module, ty: &Type) -> Option<u64> {
        Some(Measure::new(self, module).shape(ty)?.align)
    }

    /// Where each member of a struct starts.
    pub fn member_offsets(&self, module: &Module, structure: &StructType) -> Option<Vec<u64>> {
        Some(Measure::new(self, module).structure(structure)?.1)
    }

    /// The same for a type that is a struct or names one. A named one is measured only once.
    #[doc(hidden)]
    pub fn offsets_in(&self, module: &Module, ty: &Type) -> Option<Arc<[u64]>> {
        match ty {
            Type::Named(_) => Measure::new(self, module).named(ty)?.offsets,
            Type::Struct(structure) => Some(self.member_offsets(module, structure)?.into()),
            _ => None,
        }
    }
}

/// The numbers in `1:32:32`. One that is left out, as in `:32:32`, is 0.
fn parse_fields(fields: &str) -> Option<Vec<u64>> {
    let number = |field: &str| if field.is_empty() { Some(0) } else { field.parse().ok() };
    fields.split(':').map(number).collect()
}
