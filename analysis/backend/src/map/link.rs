//! The way from one SPIR-V instruction back to the IR.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Body, Function, ItemId, Module, Name};
use spirv_lens_spirv::Binary;

/// The place in the IR that an instruction of the output came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub item: ItemId,
    pub site: Site,
    pub origin: Origin,
}

/// A place inside an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    Item,
    Parameter(usize),
    Block(usize),
    Instruction(usize),
    /// A function's closing brace.
    End,
}

/// How a link is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The backend says so, by a tag or a name.
    Exact,
    /// Guessed from the instructions around it.
    Inferred,
    /// The instruction is outside the functions, and this is the first thing in the IR that needs
    /// it.
    Module,
}

impl Link {
    /// The text that it points to, as a span of the file.
    pub fn span(self, module: &Module) -> Span {
        let item = &module[self.item];
        let in_function = item.function().and_then(|function| self.site.span_in(function));
        module.absolute(self.item, in_function.unwrap_or_else(|| item.head()))
    }

    pub(super) fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }
}

impl Site {
    /// `None` for the function as a whole.
    fn span_in(self, function: &Function) -> Option<Span> {
        let body = function.body.as_ref();
        Some(match self {
            Self::Item => return None,
            Self::Parameter(index) => function.parameters[index].span,
            Self::Block(index) => label_span(function, body?, index),
            Self::Instruction(index) => body?.instructions[index].span,
            Self::End => Span::at(body?.span.end),
        })
    }
}

/// An entry block with no label is at the opening brace.
fn label_span(function: &Function, body: &Body, block: usize) -> Span {
    let label = function.local(body.blocks[block].label).span;
    if block == 0 && label.is_empty() { Span::at(body.span.start) } else { label }
}

/// The function or the variable that has the `OpName` of the output's instruction at `position`.
pub(crate) fn named_item(module: &Module, output: &Binary, position: usize) -> Option<ItemId> {
    let name = output.name(output.instructions[position].result?)?;
    module.find_global(&Name::text(name))
}
