//! A module on its way to being small.

use spirv_lens_base::Span;
use spirv_lens_llvm::{ItemId, Module, Opcode, tokenize};

use super::signature::is_shader_entry;
use super::tidy::tidy;

/// A module, with where the guilty construct is in it.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub module: Module,
    /// Text that no cut may touch: of an instruction, its opcode. `None` if the module fails as a
    /// whole.
    pub anchor: Option<Span>,
}

impl Candidate {
    pub(super) fn new(module: &Module, guilty: Option<Span>) -> Self {
        Self { module: module.clone(), anchor: guilty.map(|span| anchor(module, span)) }
    }

    /// The text, without the gaps that the cuts have left.
    pub fn tidy(&self) -> String {
        tidy(&self.module)
    }

    pub(super) fn guilty_item(&self) -> Option<ItemId> {
        Some(self.module.item_at(self.anchor?.start))
    }

    /// The index of the guilty instruction, if that is in `function`.
    pub(super) fn guilty_instruction(&self, function: ItemId) -> Option<usize> {
        if self.guilty_item() != Some(function) {
            return None;
        }
        let offset = self.anchor?.start - self.module.start(function);
        self.module[function].function()?.instruction_at(offset)
    }

    /// The items that have to stay: the guilty one, and in a shader one entry point, without which
    /// the module would be invalid for another reason.
    pub(super) fn roots(&self) -> Vec<ItemId> {
        let module = &self.module;
        let mut roots = Vec::from_iter(self.guilty_item());
        if !roots.iter().any(|&id| is_shader_entry(module, id)) {
            let mut functions = module.definitions().map(|(id, _)| id);
            roots.extend(functions.find(|&id| is_shader_entry(module, id)));
        }
        roots
    }
}

/// For a place in an instruction, its opcode, since the names in it may change. For any other
/// place, its first token.
fn anchor(module: &Module, guilty: Span) -> Span {
    let id = module.item_at(guilty.start);
    match anchor_in_item(module, id, guilty.start - module.start(id)) {
        Some(span) => module.absolute(id, span),
        None => guilty,
    }
}

fn anchor_in_item(module: &Module, id: ItemId, offset: u32) -> Option<Span> {
    let text = &module[id].text;
    let tokens_from =
        |start: u32| tokenize(&text[start as usize..]).map(move |token| token.span.shifted(start));
    if let Some(function) = module[id].function()
        && let Some(index) = function.instruction_at(offset)
    {
        let instruction = &function.instructions()[index];
        if let Some(opcode) = module.view(id).instruction(instruction).opcode_span() {
            return Some(opcode);
        }
        // Our parser does not know this instruction, but llc may.
        return tokens_from(instruction.span.start)
            .find(|&token| Opcode::from_keyword(&text[token]).is_some());
    }
    tokens_from(offset).next()
}
