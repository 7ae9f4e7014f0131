//! Cuts that make control flow simpler.

use spirv_lens_base::{Cfg, Edit, Span};
use spirv_lens_llvm::{Body, Function, ItemId, Module, Name, Opcode, Type};

use crate::reduce::candidate::Candidate;
use crate::reduce::cut::Cut;
use crate::reduce::signature::{can_change_parameters, promote};
use crate::rewrite::delete_phi_inputs;

/// Makes one block of all, with parameters for the phis.
pub(super) fn straightenings(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for blocks in functions(module) {
        if let Some(edits) = blocks.straighten(module) {
            cuts.push(Cut::Reshape(blocks.id, edits));
        }
    }
    cuts
}

/// Ends the function at a block, or goes on to only one of its successors. What is no longer
/// reached goes.
pub(super) fn shortcuts(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for blocks in functions(&candidate.module) {
        let cfg = blocks.function.cfg();
        for (block, successors) in cfg.successors.iter().enumerate() {
            if !successors.is_empty() {
                cuts.push(Cut::Reshape(blocks.id, blocks.redirect(&cfg, block, None)));
            }
            if successors.len() > 1 {
                for &target in successors {
                    cuts.push(Cut::Reshape(blocks.id, blocks.redirect(&cfg, block, Some(target))));
                }
            }
        }
    }
    cuts
}

/// Joins a block to the one before it, if that is its only predecessor and has no other successor.
pub(super) fn merges(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for blocks in functions(&candidate.module) {
        let successors = blocks.function.cfg().successors;
        let edges_into =
            |block: usize| successors.iter().flatten().filter(|&&target| target == block).count();
        for block in 1..blocks.body.blocks.len() {
            if successors[block - 1] == [block] && edges_into(block) == 1 {
                cuts.push(Cut::Reshape(blocks.id, blocks.merge_with_previous(block)));
            }
        }
    }
    cuts
}

/// A function in which each block has a last instruction.
struct Blocks<'a> {
    id: ItemId,
    function: &'a Function,
    body: &'a Body,
}

fn functions(module: &Module) -> Vec<Blocks<'_>> {
    let mut functions = Vec::new();
    for (id, function) in module.definitions() {
        if let Some(body) = &function.body
            && body.blocks.iter().all(|block| !block.instructions.is_empty())
        {
            functions.push(Blocks { id, function, body });
        }
    }
    functions
}

impl Blocks<'_> {
    /// `None` if there is only one block, or the phis cannot become parameters.
    fn straighten(&self, module: &Module) -> Option<Vec<Edit>> {
        if self.body.blocks.len() < 2 {
            return None;
        }
        let mut edits = Vec::new();
        for (index, instruction) in self.body.instructions.iter().enumerate() {
            if instruction.operation.opcode == Opcode::Phi {
                promote(module, self.function, index, &mut edits);
            }
        }
        let has_phis = !edits.is_empty();
        if has_phis && !can_change_parameters(module, self.id, self.function) {
            return None;
        }
        let last = self.body.blocks.len() - 1;
        edits.extend((1..=last).map(|block| Edit::delete(self.label(block))));
        edits.extend((0..last).map(|block| Edit::delete(self.terminator(block))));
        if self.body.instructions.last()?.operation.opcode != Opcode::Ret {
            edits.push(Edit::replace(self.terminator(last), self.exit()));
        }
        Some(edits)
    }

    /// Makes the block `from` go on to `target`, or with `None` leave the function.
    fn redirect(&self, cfg: &Cfg, from: usize, target: Option<usize>) -> Vec<Edit> {
        let terminator = match target {
            Some(target) => format!("br label %{}", self.name(target)),
            None => self.exit().to_owned(),
        };
        let mut edits = vec![Edit::replace(self.terminator(from), terminator)];

        let mut cfg = cfg.clone();
        cfg.successors[from] = Vec::from_iter(target);
        let dominators = cfg.dominators();
        for (index, block) in self.body.blocks.iter().enumerate() {
            if !dominators.is_reachable(index) {
                let whole_block = Span::new(self.label(index).start, self.terminator(index).end);
                edits.push(Edit::delete(whole_block));
                continue;
            }
            let still_leads_here = |source: Option<usize>| {
                let Some(source) = source else { return false };
                dominators.is_reachable(source) && cfg.successors[source].contains(&index)
            };
            for instruction in &self.body.instructions[block.instructions.clone()] {
                let operation = &instruction.operation;
                edits.extend(delete_phi_inputs(self.function, operation, still_leads_here));
            }
        }
        edits
    }

    fn merge_with_previous(&self, block: usize) -> Vec<Edit> {
        let gone = self.body.blocks[block].label;
        let kept = format!("%{}", self.name(block - 1));
        let mut edits = Vec::new();
        // The phis of its successors name it.
        for instruction in &self.body.instructions {
            for operand in &instruction.operation.operands {
                if operand.local() == Some(gone) {
                    edits.push(Edit::replace(operand.span, kept.clone()));
                }
            }
        }
        let seam = Span::new(self.terminator(block - 1).start, self.label(block).end);
        edits.push(Edit::delete(seam));
        edits
    }

    fn name(&self, block: usize) -> &Name {
        &self.function.local(self.body.blocks[block].label).name
    }

    /// With its colon. It is empty if the label is implied.
    fn label(&self, block: usize) -> Span {
        let name = self.function.local(self.body.blocks[block].label).span;
        if name.is_empty() { name } else { Span::new(name.start, name.end + 1) }
    }

    fn terminator(&self, block: usize) -> Span {
        self.body.instructions[self.body.blocks[block].instructions.end - 1].full_span()
    }

    /// A terminator that needs no value.
    fn exit(&self) -> &'static str {
        if self.function.result == Type::Void { "ret void" } else { "unreachable" }
    }
}
