//! The structure of a module: its entities, their blocks, and the class of each word.

use rustc_hash::FxHashMap;
use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::{Definition, Function, ItemId, ItemKind, Name, Namespace, TokenKind};

use super::Ir;
use super::names::line_tokens;
use crate::navigation::runs;
use crate::{Entry, Graph, Highlight, Kind, highlight_ir};

const LONGEST_DETAIL: usize = 100;

impl Ir<'_> {
    /// Without numbered metadata, of which debug info has more than all else together.
    pub fn outline(&self) -> Vec<Entry> {
        self.module
            .items()
            .filter(|(_, item)| !matches!(item.kind, ItemKind::Metadata(_)))
            .filter_map(|(id, _)| self.entry(id))
            .collect()
    }

    pub(super) fn entry(&self, id: ItemId) -> Option<Entry> {
        let (item, (kind, detail)) = (&self.module[id], self.kind_and_detail(id)?);
        let (span, name_span) =
            (self.module.absolute(id, item.span), self.module.absolute(id, item.head()));
        let children =
            item.function().map(|function| self.blocks(id, function)).unwrap_or_default();
        Some(Entry {
            name: item.symbol.as_ref()?.to_string(),
            kind,
            detail,
            span,
            name_span,
            children,
        })
    }

    pub(super) fn kind_and_detail(&self, id: ItemId) -> Option<(Kind, String)> {
        let item = &self.module[id];
        let after_name = || {
            abbreviate(
                item.text[Span::new(item.head().end, item.span.end)].trim_start_matches([' ', '=']),
                LONGEST_DETAIL,
            )
        };
        Some(match &item.kind {
            ItemKind::Function(function) => {
                let parameters: Vec<String> =
                    function.parameters.iter().map(|each| each.ty.to_string()).collect();
                (
                    Kind::Function,
                    abbreviate(
                        &format!("{} ({})", function.result, parameters.join(", ")),
                        LONGEST_DETAIL,
                    ),
                )
            }
            ItemKind::Global(global) => (
                if global.is_constant { Kind::Constant } else { Kind::Variable },
                abbreviate(&format!("{} in {}", global.ty, global.address_space), LONGEST_DETAIL),
            ),
            ItemKind::Alias(_) | ItemKind::Comdat => (Kind::Variable, after_name()),
            ItemKind::Type(_) => (Kind::Type, after_name()),
            ItemKind::Attributes(_) => (Kind::Attributes, after_name()),
            ItemKind::Metadata(_) | ItemKind::NamedMetadata => (Kind::Metadata, after_name()),
            _ => return None,
        })
    }

    fn blocks(&self, id: ItemId, function: &Function) -> Vec<Entry> {
        let entry = |block: &spirv_lens_llvm::Block| {
            let (label, instructions) =
                (function.local(block.label), &function.instructions()[block.instructions.clone()]);
            let span = Span::new(
                label.span.start,
                instructions.last().map_or(label.span, |last| last.full_span()).end,
            );
            let (name, detail) = (
                format!("%{}", label.name),
                spirv_lens_base::counted(instructions.len(), "instruction"),
            );
            Entry {
                name,
                kind: Kind::Block,
                detail,
                span: self.module.absolute(id, span),
                name_span: self.module.absolute(id, label.span),
                children: Vec::new(),
            }
        };
        function.body.iter().flat_map(|body| &body.blocks).map(entry).collect()
    }

    pub fn function_at(&self, offset: u32) -> Option<Entry> {
        self.entry(self.item_around(offset).filter(|&id| self.module[id].function().is_some())?)
    }

    pub fn calls_in(&self, offset: u32) -> Vec<Span> {
        let Some(id) = self.item_around(offset) else { return Vec::new() };
        let operations = self.module[id]
            .function()
            .into_iter()
            .flat_map(Function::instructions)
            .map(|each| &each.operation);
        operations
            .filter(|each| each.callee().is_some())
            .map(|call| self.module.absolute(id, call.operands[0].span))
            .collect()
    }

    pub fn graph(&self, offset: u32) -> Option<Graph> {
        let function = self.module[self.item_around(offset)?]
            .function()
            .filter(|function| function.body.is_some())?;
        self.function_at(offset).map(|entry| Graph {
            function: entry.name,
            blocks: entry.children,
            successors: function.cfg().successors,
        })
    }

    /// The runs of declarations of one kind.
    pub fn sections(&self) -> Vec<Span> {
        let kind = |item: &spirv_lens_llvm::Item| {
            item.symbol
                .as_ref()
                .filter(|_| !item.is_definition())
                .map(|symbol| (symbol.namespace, item.function().is_some()))
        };
        runs(
            self.module.items().map(|(id, item)| (kind(item), self.module.absolute(id, item.span))),
        )
    }

    pub fn enclosing(&self, offset: u32) -> Vec<Span> {
        let Some(id) = self.item_around(offset) else { return Vec::new() };
        let (item, within) = (&self.module[id], offset - self.module.start(id));
        let (mut spans, mut open) = (vec![item.span], Vec::new());
        spans.extend(self.token_at(offset).map(|(_, token)| token.span));
        for token in line_tokens(item, within) {
            match token.kind {
                TokenKind::OpenParen
                | TokenKind::OpenBracket
                | TokenKind::OpenBrace
                | TokenKind::OpenAngle => open.push(token.span.start),
                TokenKind::CloseParen
                | TokenKind::CloseBracket
                | TokenKind::CloseBrace
                | TokenKind::CloseAngle => {
                    spans.extend(open.pop().map(|start| Span::new(start, token.span.end)))
                }
                _ => {}
            }
        }
        if let Some(function) = item.function() {
            spans.extend(function.parameters.iter().map(|parameter| parameter.span));
            if let Some(instruction) =
                function.instruction_at(within).map(|index| &function.instructions()[index])
            {
                instruction.operation.walk(&mut |operand| spans.push(operand.full_span()));
                spans.push(instruction.full_span());
            }
        }
        spans.into_iter().map(|span| self.module.absolute(id, span)).collect()
    }

    /// The items that `span` meets.
    pub(super) fn items_in(&self, span: Span) -> impl Iterator<Item = ItemId> + use<> {
        (self.module.item_at(span.start).0..=self.module.item_at(span.end).0).map(ItemId)
    }

    pub fn highlights(&self, lines: Span) -> Vec<(Span, Highlight)> {
        let mut all = Vec::new();
        for id in self.items_in(lines) {
            let (item, start) = (&self.module[id], self.module.start(id));
            let shown = Span::new(
                lines.start.saturating_sub(start),
                (lines.end - start).min(item.text.len() as u32),
            );
            let special = |local: &spirv_lens_llvm::Local| match local.definition {
                Definition::Parameter(_) => Some(Highlight::Parameter),
                Definition::Block(_) => Some(Highlight::Label),
                _ => None,
            };
            let locals: FxHashMap<&Name, Highlight> = item
                .function()
                .iter()
                .flat_map(|function| &function.locals)
                .filter_map(|local| Some((&local.name, special(local)?)))
                .collect();
            for (span, highlight) in highlight_ir(&item.text[shown]) {
                let span = span.shifted(shown.start);
                let symbol = || {
                    item.symbol
                        .iter()
                        .chain(item.references_in(span))
                        .find(|symbol| symbol.span == span)
                };
                let refined = match highlight {
                    Highlight::Local
                        if symbol().is_some_and(|symbol| symbol.namespace == Namespace::Type) =>
                    {
                        Highlight::Type
                    }
                    Highlight::Local => locals
                        .get(&Name::parse(&item.text[span][1..]))
                        .copied()
                        .unwrap_or(highlight),
                    Highlight::Global
                        if symbol()
                            .and_then(|symbol| {
                                self.module[self.module.definition_of(symbol)?].function()
                            })
                            .is_some() =>
                    {
                        Highlight::Function
                    }
                    Highlight::Label if item.function().is_none() => Highlight::Keyword,
                    _ => highlight,
                };
                all.push((span.shifted(start), refined));
            }
        }
        all
    }
}
