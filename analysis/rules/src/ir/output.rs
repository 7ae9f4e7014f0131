//! What llc wrote, as the rules see it.

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_llvm::{self as llvm, DataLayout, ItemId, Layout};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use super::context::Context;
use crate::Finding;

pub struct Output<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) binary: &'a Binary,
    /// As in `LLVM 22.1.8`.
    pub(super) backend: String,
    /// The capabilities of the user's device, if they are listed.
    pub(super) device: Option<&'a [String]>,
    /// For each instruction of the binary, the text that it came from.
    pub(crate) sources: Vec<Option<Span>>,
    by_source: FxHashMap<Span, Vec<usize>>,
    /// The `ArrayStride` decoration of each array type that has one.
    strides: FxHashMap<Id, u64>,
    /// The `Offset` decorations, by struct type and member.
    offsets: FxHashMap<(Id, u64), u64>,
    /// The layout that the IR's offsets are meant for.
    layout: DataLayout,
    /// The backend has put another in its place.
    pub(super) has_replaced_layout: bool,
}

impl<'a> Output<'a> {
    pub fn new(
        context: Context<'a>,
        binary: &'a Binary,
        sources: Vec<Option<Span>>,
        backend: String,
        device: Option<&'a [String]>,
    ) -> Self {
        let mut by_source: FxHashMap<Span, Vec<usize>> = FxHashMap::default();
        for (index, source) in sources.iter().enumerate() {
            if let Some(span) = *source {
                by_source.entry(span).or_default().push(index);
            }
        }
        let strides = binary.instructions.iter().filter_map(array_stride).collect();
        let offsets = binary.instructions.iter().filter_map(member_offset).collect();
        let layout = context.layout().data.clone();
        Self {
            context,
            binary,
            backend,
            device,
            sources,
            by_source,
            strides,
            offsets,
            layout,
            has_replaced_layout: false,
        }
    }

    /// Tells which release of LLVM wrote it. A file that declares no layout gets that one's.
    #[doc(hidden)]
    pub fn written_by(mut self, llvm_major: u32) -> Self {
        let Some(target) = self.context.target else { return self };
        let used = DataLayout::of_backend(&target.triple, llvm_major);
        match DataLayout::meant_by(self.context.module, &target.triple) {
            Some(meant) => self.has_replaced_layout = meant != used,
            None => self.layout = used,
        }
        self
    }

    pub(super) fn layout(&self) -> Layout<'_> {
        Layout { module: self.context.module, data: &self.layout }
    }

    /// What the IR instruction at `span` became.
    pub(super) fn made_from(&self, span: Span) -> impl DoubleEndedIterator<Item = &'a Instruction> {
        let indices = self.by_source.get(&span).into_iter().flatten();
        indices.map(|&index| &self.binary.instructions[index])
    }

    /// Whether the instruction that a finding is about became an `op`.
    pub(super) fn has(&self, finding: &Finding, op: Op) -> bool {
        let Some(site) = finding.site else { return false };
        self.made_from(site).any(|instruction| instruction.is(op))
    }

    /// The IR instruction that a finding is about, with its function.
    pub(super) fn instruction_of(
        &self,
        finding: &Finding,
    ) -> Option<(ItemId, &'a llvm::Instruction)> {
        super::instruction_of(self.context.module, finding)
    }

    /// Whether two results come from one IR instruction.
    pub(super) fn same_source(&self, one: Id, other: Id) -> bool {
        self.source_of(one) == self.source_of(other)
    }

    fn source_of(&self, id: Id) -> Option<Span> {
        *self.sources.get(self.binary.position(id)?)?
    }

    /// The stride of an array type, where a decoration gives it.
    pub(super) fn declared_stride(&self, array: Id) -> Option<u64> {
        self.strides.get(&array).copied()
    }

    /// The offset of a member of a struct type, where a decoration gives it.
    pub(super) fn declared_offset(&self, structure: Id, member: u64) -> Option<u64> {
        self.offsets.get(&(structure, member)).copied()
    }

    /// The variables that the output has for the global `id`.
    pub(super) fn variables(&self, id: ItemId) -> impl Iterator<Item = &'a Instruction> {
        let name = self.context.module[id].name().and_then(llvm::Name::as_text);
        let variables = self.binary.instructions.iter().filter(|each| each.is(Op::Variable));
        variables.filter(move |each| each.result.and_then(|id| self.binary.name(id)) == name)
    }
}

/// Reads `OpDecorate %array ArrayStride 16`.
fn array_stride(decoration: &Instruction) -> Option<(Id, u64)> {
    if !decoration.is(Op::Decorate) || decoration.enumerant(1)? != "ArrayStride" {
        return None;
    }
    Some((decoration.id(0)?, decoration.integer(2)?))
}

/// Reads `OpMemberDecorate %struct 1 Offset 16`.
fn member_offset(decoration: &Instruction) -> Option<((Id, u64), u64)> {
    if !decoration.is(Op::MemberDecorate) || decoration.enumerant(2)? != "Offset" {
        return None;
    }
    let member = (decoration.id(0)?, decoration.integer(1)?);
    Some((member, decoration.integer(3)?))
}
