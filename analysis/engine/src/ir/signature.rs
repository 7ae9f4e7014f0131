//! The signature of the function whose arguments are being typed.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Module, Name, TokenKind};

use super::Ir;
use super::names::line_tokens;
use crate::Signature;
use crate::reference::callable;

impl Ir<'_> {
    pub fn signature(&self, offset: u32) -> Option<Signature> {
        let id = self.item_around(offset).filter(|&id| self.module[id].is_definition())?;
        let (item, within) = (&self.module[id], offset - self.module.start(id));
        // For each open bracket, the function that it calls and the commas so far.
        let (mut open, mut previous) = (Vec::<(Option<Span>, usize)>::new(), None);
        for token in line_tokens(item, within).take_while(|token| token.span.end <= within) {
            match (token.kind, open.last_mut()) {
                (
                    TokenKind::OpenParen
                    | TokenKind::OpenBracket
                    | TokenKind::OpenBrace
                    | TokenKind::OpenAngle,
                    _,
                ) => open.push((previous, 0)),
                (
                    TokenKind::CloseParen
                    | TokenKind::CloseBracket
                    | TokenKind::CloseBrace
                    | TokenKind::CloseAngle,
                    Some(_),
                ) => open.truncate(open.len() - 1),
                (TokenKind::Comma, Some((_, commas))) => *commas += 1,
                _ => {}
            }
            previous = (token.kind == TokenKind::Global && token.span != item.head())
                .then_some(token.span);
        }
        let (callee, commas) =
            open.into_iter().rev().find_map(|(callee, commas)| Some((callee?, commas)))?;
        let name = Name::parse(&item.text[callee][1..]);
        let known = Module::parse(
            name.as_text()
                .and_then(callable)
                .and_then(|known| known.declaration)
                .unwrap_or_default(),
        );
        let declared = self
            .module
            .find_global(&name)
            .map(|id| &self.module[id])
            .or_else(|| known.items().next().map(|(_, item)| &**item))?;
        let function = declared.function()?;
        let (mut text, mut parameters) =
            (format!("{} {}(", function.result, declared.symbol.as_ref()?), Vec::new());
        for parameter in function
            .parameters
            .iter()
            .map(|each| &declared.text[each.span])
            .chain(function.variadic.then_some("..."))
        {
            text += if parameters.is_empty() { "" } else { ", " };
            parameters.push(Span::from(text.len()..text.len() + parameter.len()));
            text += parameter;
        }
        let active =
            Some(if function.variadic { commas.min(function.parameters.len()) } else { commas })
                .filter(|&index| index < parameters.len());
        let facts = self.function_facts(&name, function);
        Some(Signature {
            text: text + ")",
            parameters,
            active,
            sentence: (!facts.is_empty()).then(|| facts.join(" ")),
        })
    }
}
