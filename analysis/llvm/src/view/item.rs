//! The handle from which all decoding starts.

use std::fmt;

use crate::parser::Parser;
use crate::{Item, ItemId, Module, Name, Namespace, TokenKind};

/// An item in its module. Each operand, instruction or attachment that is passed to its methods
/// must be one of this item, since their spans count from the start of its text.
#[derive(Clone, Copy)]
pub struct ItemView<'a> {
    pub module: &'a Module,
    pub item: &'a Item,
}

impl Module {
    /// Typed access to what the tree leaves in the item's text.
    #[doc(hidden)]
    pub fn view(&self, id: ItemId) -> ItemView<'_> {
        ItemView { module: self, item: &self[id] }
    }
}

impl<'a> ItemView<'a> {
    /// A parser whose current token is the first at or after `offset`.
    pub(super) fn parser_at(self, offset: u32) -> Parser<'a> {
        let mut parser = Parser::starting_at(&self.item.text, offset);
        parser.spaces = self.module.spaces;
        parser
    }

    /// A parser at the first token after the `name =` that starts the item.
    pub(super) fn parser_after_name(self) -> Option<Parser<'a>> {
        let symbol = self.item.symbol.as_ref()?;
        let mut parser = self.parser_at(symbol.span.end);
        parser.eat(TokenKind::Equals);
        Some(parser)
    }

    /// The item that defines `!number` or `#number`.
    pub(super) fn numbered(self, namespace: Namespace, number: u32) -> Option<Self> {
        let id = self.module.find(namespace, &Name::Number(number))?;
        Some(self.module.view(id))
    }
}

/// Only the item's name: the derived form would print the whole module.
impl fmt::Debug for ItemView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ItemView").field(&self.item.name()).finish()
    }
}
