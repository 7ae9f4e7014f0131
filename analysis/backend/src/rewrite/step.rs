//! The units in which a module is taken apart.

use spirv_lens_base::Span;
use spirv_lens_llvm::{
    Attachment, DebugRecord, Function, Instruction, Item, ItemId, ItemKind, Module, Symbol,
};

/// Something that can be left out of a module, and so be blamed for a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub item: ItemId,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// The item as such. It stays, without its other omitted parts, for as long as something refers
    /// to it.
    Item,
    /// Left out only together with the body.
    Parameter(usize),
    /// Metadata on a function or a variable.
    Attachment(usize),
    Body,
    Instruction(usize),
    /// A `#dbg_declare` or the like. All of a function's go with any of its instructions.
    DebugRecord(usize),
    /// A constant in an initializer or an instruction, by its span. It is replaced by zero.
    Constant(Span),
    /// An operand of named metadata.
    Operand(usize),
}

impl Step {
    pub fn of_item(item: ItemId) -> Self {
        Self { item, part: Part::Item }
    }

    pub fn of_instruction(function: ItemId, index: usize) -> Self {
        Self { item: function, part: Part::Instruction(index) }
    }

    /// The text to blame, as a span of the file.
    pub fn span(self, module: &Module) -> Span {
        let item = &module[self.item];
        let span = match (self.part, item.function()) {
            (Part::Parameter(index), Some(function)) => function.parameters[index].span,
            (Part::Instruction(index), Some(function)) => function.instructions()[index].span,
            (Part::DebugRecord(index), Some(function)) => debug_records(function)[index].span,
            (Part::Attachment(index), _) => attachments(item)[index].span,
            (Part::Constant(span), _) => span,
            (Part::Operand(index), _) => item.references[index].span,
            _ => item.head(),
        };
        module.absolute(self.item, span)
    }

    /// The module-level names in the text that is blamed.
    pub fn references(self, module: &Module) -> impl Iterator<Item = &Symbol> {
        let span = self.span(module);
        let references = module[self.item].references.iter();
        references.filter(move |reference| span.covers(module.absolute(self.item, reference.span)))
    }

    /// `None` if the step is no instruction.
    pub fn instruction(self, module: &Module) -> Option<(&Function, &Instruction)> {
        let Part::Instruction(index) = self.part else { return None };
        let function = module[self.item].function()?;
        Some((function, &function.instructions()[index]))
    }

    /// `None` if the step is no attachment.
    pub fn attachment(self, module: &Module) -> Option<&Attachment> {
        let Part::Attachment(index) = self.part else { return None };
        attachments(&module[self.item]).get(index)
    }
}

/// What [`Part::Attachment`] counts in.
pub(super) fn attachments(item: &Item) -> &[Attachment] {
    match &item.kind {
        ItemKind::Function(function) => &function.attachments,
        ItemKind::Global(global) => &global.attachments,
        _ => &[],
    }
}

/// What [`Part::DebugRecord`] counts in.
pub(crate) fn debug_records(function: &Function) -> &[DebugRecord] {
    match &function.body {
        Some(body) => &body.debug_records,
        None => &[],
    }
}
