//! What llc wrote, as the rules see it.

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_llvm::{self as llvm, Function, ItemId};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use super::Context;
use crate::Finding;

pub struct Output<'a> {
    pub(super) context: Context<'a>,
    pub(super) binary: &'a Binary,
    /// As in `LLVM 22.1.8`.
    pub(super) backend: String,
    /// The capabilities of the user's device, if they are listed.
    pub(super) device: Option<&'a [String]>,
    /// For each instruction of the binary, the text that it came from.
    pub(super) sources: Vec<Option<Span>>,
    by_source: FxHashMap<Span, Vec<usize>>,
    /// The `ArrayStride` of each array type, and the `Offset` of each member of a struct.
    layout: FxHashMap<(Id, Option<u64>), u64>,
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
            source.inspect(|&span| by_source.entry(span).or_default().push(index));
        }
        let decoration = |each: &Instruction| match each.op()? {
            Op::Decorate if each.enumerant(1)? == "ArrayStride" => {
                Some(((each.id(0)?, None), each.integer(2)?))
            }
            Op::MemberDecorate if each.enumerant(2)? == "Offset" => {
                Some(((each.id(0)?, each.integer(1)), each.integer(3)?))
            }
            _ => None,
        };
        let layout = binary.instructions.iter().filter_map(decoration).collect();
        Self { context, binary, backend, device, sources, by_source, layout }
    }

    /// What the IR instruction at `span` became.
    pub(super) fn made_from(
        &self,
        span: Span,
    ) -> impl DoubleEndedIterator<Item = &'a Instruction> + Clone {
        self.by_source
            .get(&span)
            .into_iter()
            .flatten()
            .map(|&index| &self.binary.instructions[index])
    }

    /// Whether the instruction that a finding is about became an `op`.
    pub(super) fn has(&self, finding: &Finding, op: Op) -> bool {
        finding.site.is_some_and(|site| self.made_from(site).any(|each| each.is(op)))
    }

    /// The IR instruction that a finding is about.
    pub(super) fn instruction_of(
        &self,
        finding: &Finding,
    ) -> Option<(ItemId, &'a Function, &'a llvm::Instruction)> {
        let (module, start) = (self.context.module, finding.site?.start);
        let id = module.item_at(start);
        let function = module[id].function()?;
        Some((
            id,
            function,
            &function.instructions()[function.instruction_at(start - module.start(id))?],
        ))
    }

    /// Whether two results come from one IR instruction.
    pub(super) fn same_source(&self, a: Id, b: Id) -> bool {
        let source = |id: Id| *self.sources.get(self.binary.position(id)?)?;
        source(a) == source(b)
    }

    /// The stride of an array, or the offset of a `member`, where a decoration gives it.
    pub(super) fn declared_layout(&self, ty: Id, member: Option<u64>) -> Option<u64> {
        self.layout.get(&(ty, member)).copied()
    }

    /// The variables that the output has for the global `id`.
    pub(super) fn variables(&self, id: ItemId) -> impl Iterator<Item = &'a Instruction> {
        let name = self.context.module[id].name().and_then(llvm::Name::as_text);
        let is_it = move |each: &&Instruction| {
            each.is(Op::Variable) && each.result.and_then(|id| self.binary.name(id)) == name
        };
        self.binary.instructions.iter().filter(is_it)
    }
}
