use spirv_lens_backend::Pointer;
use spirv_lens_base::{AddressSpace, Source, Span, abbreviate, counted};
use spirv_lens_llvm::{
    Builtin, DataLayout, Definition, Function, ItemId, ItemKind, LocalId, Name, Opcode, Operand,
    Symbol, Token, TokenKind, Type,
};

use super::Ir;
use super::names::{Named, line_tokens};
use crate::reference::{callable, ir_opcode_hover, storage_class_sentence};
use crate::{Hover, Origin};

const LONGEST_TEXT: usize = 400;
const MOST_ROWS: usize = 12;

impl Ir<'_> {
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let (hover, span) = match self.name_at(offset) {
            Some((Named::Local(id, local), span)) => {
                (self.local_hover(id, self.module[id].function()?, local)?, span)
            }
            Some((Named::Symbol(symbol), span)) => (self.symbol_hover(symbol)?, span),
            None => {
                let (id, token) = self.token_at(offset)?;
                (self.word_hover(id, token)?, self.module.absolute(id, token.span))
            }
        };
        Some(Hover { span, ..hover })
    }

    fn local_hover(&self, id: ItemId, function: &Function, local: LocalId) -> Option<Hover> {
        let (named, ty) = (function.local(local), self.module.local_type(function, local));
        let mut hover = Hover {
            signature: abbreviate(&format!("{ty} %{}", named.name), LONGEST_TEXT),
            ..Hover::default()
        };
        match named.definition {
            Definition::Missing => return None,
            Definition::Parameter(index) => hover.facts.push(format!(
                "Parameter {} of `{}`.",
                index + 1,
                self.module[id].symbol.as_ref()?
            )),
            Definition::Instruction(index) => {
                hover.spirv = self.became(id, function.instructions()[index as usize].span)
            }
            Definition::Block(index) => hover.facts.push(predecessors(function, index as usize)),
        }
        hover.facts.extend(self.pointer_facts(Pointer { item: id, local: Some(local) }));
        Some(hover)
    }

    /// The SPIR-V for the line that `span` of the item starts on, if the backend has been asked.
    fn became(&self, id: ItemId, span: Span) -> Vec<String> {
        let (Some(confirmed), line) = (self.confirmed(id), self.line(id, span)) else {
            return Vec::new();
        };
        let is_global = self.module[id].function().is_none();
        let rows =
            confirmed.diff.rows.iter().filter(|row| {
                row.line == Some(line) && (row.origin == Origin::Module) == is_global
            });
        rows.take(MOST_ROWS).map(|row| row.readable.clone()).collect()
    }

    fn pointer_facts(&self, pointer: Pointer) -> Vec<String> {
        let Some(found) = self.known_pointer_type(pointer) else { return Vec::new() };
        let class = found
            .storage_class
            .map(|class| format!(" in storage class {class}"))
            .unwrap_or_default();
        let because =
            found.evidence.map(|evidence| format!(", because {evidence}")).unwrap_or_default();
        let confirmed = if found.source == Source::Llc {
            "The backend confirms it."
        } else {
            "The backend has not confirmed it."
        };
        let line = |span: Span| self.document().text().line(span.start);
        let casts = found.casts.iter().take(MOST_ROWS).map(|(span, ty)| {
            format!(
                "Line {} uses it as a pointer to `{ty}`, which costs an `OpBitcast`.",
                line(*span)
            )
        });
        let pointee = format!(
            "Points to `{}`{class}{because}. {confirmed}",
            abbreviate(&found.pointee.unwrap_or_default(), LONGEST_TEXT)
        );
        [pointee]
            .into_iter()
            .chain(found.selects.map(|selects| format!("Selects: {selects}.")))
            .chain(casts)
            .collect()
    }

    fn symbol_hover(&self, symbol: &Symbol) -> Option<Hover> {
        let id = self.module.definition_of(symbol)?;
        let (item, text) =
            (&self.module[id], |id: ItemId| abbreviate(self.heading(id), LONGEST_TEXT));
        let mut hover = Hover { signature: text(id), ..Hover::default() };
        match &item.kind {
            ItemKind::Function(function) => {
                hover.facts = self.function_facts(&symbol.name, function)
            }
            ItemKind::Global(_) => {
                (hover.facts, hover.spirv) = (
                    self.pointer_facts(Pointer { item: id, local: None }),
                    self.became(id, item.span),
                )
            }
            ItemKind::Type(_) => {
                (hover.facts, hover.spirv) = (
                    self.layout_facts(&Type::named(symbol.name.clone())),
                    self.became(id, item.span),
                )
            }
            ItemKind::Metadata(_) | ItemKind::NamedMetadata => {
                let inner = item
                    .references
                    .iter()
                    .filter_map(|each| self.module.definition_of(each))
                    .filter(|&inner| inner != id);
                hover
                    .signature
                    .extend(inner.take(MOST_ROWS).map(|inner| format!("\n{}", text(inner))));
            }
            _ => {}
        }
        Some(hover)
    }

    /// The item's text, without a function's body.
    pub(super) fn heading(&self, id: ItemId) -> &str {
        let item = &self.module[id];
        let body = item.function().and_then(|function| function.body.as_ref());
        item.text[Span::new(item.span.start, body.map_or(item.span.end, |body| body.span.start))]
            .trim_end()
    }

    pub(super) fn function_facts(&self, name: &Name, function: &Function) -> Vec<String> {
        let builtin =
            name.as_text().and_then(Builtin::decode).filter(|builtin| builtin.parameters.is_some());
        let known = name.as_text().and_then(callable).filter(|_| function.body.is_none());
        let facts = builtin
            .map(|builtin| format!("The name stands for `{builtin}`."))
            .into_iter()
            .chain(known.map(|known| known.sentence.to_owned()));
        facts
            .chain(self.module.is_entry_point(function).then(|| "An entry point.".to_owned()))
            .collect()
    }

    fn layout_facts(&self, ty: &Type) -> Vec<String> {
        let layout = self.target().map_or_else(
            |_| self.module.data_layout(),
            |target| DataLayout::spirv(target.triple.pointer_bits()),
        );
        let Some((size, align)) = layout.size(self.module, ty).zip(layout.align(self.module, ty))
        else {
            return Vec::new();
        };
        let mut facts = vec![format!("{}, aligned to {align}.", counted(size as usize, "byte"))];
        if let Type::Struct(structure) = self.module.resolve(ty) {
            let members = layout
                .member_offsets(self.module, structure)
                .into_iter()
                .flatten()
                .zip(&structure.members)
                .take(MOST_ROWS * 2);
            let members: Vec<String> = members
                .map(|(offset, member)| {
                    format!("`{}` at {offset}", abbreviate(&member.to_string(), 60))
                })
                .collect();
            facts
                .extend((!members.is_empty()).then(|| format!("Members: {}.", members.join(", "))));
        }
        facts
    }

    fn word_hover(&self, id: ItemId, token: Token) -> Option<Hover> {
        let item = &self.module[id];
        if let Some(opcode) =
            Opcode::from_keyword(&item.text[token.span]).filter(|_| token.kind == TokenKind::Word)
        {
            return Some(self.opcode_hover(id, token.span, opcode));
        }
        let line: Vec<Token> = line_tokens(item, token.span.start).collect();
        let is_address_space = |words: &&[Token]| {
            &item.text[words[0].span] == "addrspace"
                && Span::new(words[0].span.start, words[3].span.end).covers(token.span)
        };
        if let Some(words) = line.windows(4).find(is_address_space) {
            let space = AddressSpace(item.text[words[2].span].parse().ok()?);
            let facts = match self.target().ok()?.storage_class(space) {
                Some(class) => [format!("The storage class {class}.")]
                    .into_iter()
                    .chain(storage_class_sentence(class).map(str::to_owned))
                    .collect(),
                None => vec!["The backend has no storage class for it.".to_owned()],
            };
            return Some(Hover {
                signature: format!("addrspace({})", space.0),
                facts,
                ..Hover::default()
            });
        }
        // The innermost vector, array or struct that has the token in it, or else the type that the
        // token is.
        let starts = line
            .iter()
            .rev()
            .filter(|each| each.span.start <= token.span.start)
            .take(MOST_ROWS * 2);
        let types = starts.filter_map(|start| {
            Type::parse_prefix(
                &item.text[start.span.start as usize..line.last()?.span.end as usize],
            )
            .filter(|(_, length)| start.span.start + length >= token.span.end)
        });
        let (ty, _) = types
            .filter(|(ty, _)| !matches!(ty, Type::Function(_) | Type::Named(_)))
            .min_by_key(|(ty, _)| ty.member(0).is_none() && !matches!(ty, Type::Target(_)))?;
        Some(Hover {
            signature: abbreviate(&ty.to_string(), LONGEST_TEXT),
            facts: self.layout_facts(&ty),
            ..Hover::default()
        })
    }

    fn opcode_hover(&self, id: ItemId, word: Span, opcode: Opcode) -> Hover {
        let (item, mut hover) = (&self.module[id], ir_opcode_hover(opcode, word));
        let instruction = item.function().and_then(|function| {
            Some(&function.instructions()[function.instruction_at(word.start)?])
        });
        let mut expression: Option<&Operand> = None;
        let roots = instruction
            .iter()
            .flat_map(|each| &each.operation.operands)
            .chain(item.global().and_then(|global| global.initializer.as_ref()));
        roots.for_each(|root| {
            root.walk(&mut |operand| {
                expression = expression.or((operand.span.start == word.start).then_some(operand))
            })
        });
        let result = instruction.and_then(|each| each.result).map(Operand::of_local);
        let selects = expression
            .or(result.as_ref())
            .filter(|_| opcode == Opcode::GetElementPtr && self.target().is_ok())
            .and_then(|pointer| self.selects(id, pointer));
        hover.facts.splice(0..0, selects.map(|selects| format!("Selects: {selects}.")));
        hover.spirv = instruction.map(|each| self.became(id, each.span)).unwrap_or_default();
        hover
    }
}

fn predecessors(function: &Function, block: usize) -> String {
    let blocks = function.body.iter().flat_map(|body| &body.blocks).zip(function.cfg().successors);
    let names: Vec<String> = blocks
        .filter(|(_, successors)| successors.contains(&block))
        .take(MOST_ROWS)
        .map(|(each, _)| format!("`%{}`", function.local(each.label).name))
        .collect();
    match (block, names.is_empty()) {
        (0, _) => "The entry block.".to_owned(),
        (_, true) => "No block branches here.".to_owned(),
        _ => format!("Reached from {}.", names.join(", ")),
    }
}
