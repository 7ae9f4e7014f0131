//! The structure of a module: its declarations, its functions and their blocks, and the class of
//! each word.

use spirv_lens_base::{Span, abbreviate, counted};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst, Operand, Value};

use super::Asm;
use super::types::constant;
use crate::navigation::runs;
use crate::{Entry, Graph, Highlight, Inlay, Kind};

const LONGEST_DETAIL: usize = 100;
const LONGEST_INLAY: usize = 40;

pub(super) fn kind_of(definition: Inst) -> Kind {
    match definition.op() {
        Some(Op::Function) => Kind::Function,
        Some(Op::Label) => Kind::Block,
        Some(Op::Variable | Op::UntypedVariableKHR) => Kind::Variable,
        Some(op) if op.is_constant() => Kind::Constant,
        _ if definition.is_type() => Kind::Type,
        _ => Kind::Value,
    }
}

/// Its type, and a constant's value.
pub(super) fn detail_of(definition: Inst) -> String {
    let ty = match kind_of(definition) {
        Kind::Function => definition.input(1),
        Kind::Type => Some(definition),
        _ => definition.ty(),
    };
    let value = constant(definition, &mut 0).map(|value| format!(" = {value}")).unwrap_or_default();
    abbreviate(&(ty.map(Inst::spelled).unwrap_or_default() + &value), LONGEST_DETAIL)
}

impl<'a> Asm<'a> {
    pub fn outline(&self) -> Vec<Entry> {
        let shown = self.module.chunk_ids().flat_map(|chunk| {
            self.module.instructions_of(chunk).take(if self.module[chunk].is_function {
                1
            } else {
                usize::MAX
            })
        });
        shown
            .filter(|each| each.result().is_some() && kind_of(*each) != Kind::Value)
            .map(|each| self.entry(each))
            .collect()
    }

    fn entry(&self, definition: Inst) -> Entry {
        let mut entry = Entry {
            name: definition.name().to_owned(),
            kind: kind_of(definition),
            detail: detail_of(definition),
            span: definition.span(),
            name_span: definition.head(),
            children: Vec::new(),
        };
        if entry.kind == Kind::Function {
            let blocks = self.module.blocks(definition.chunk);
            let block = |(index, label): (usize, &Inst)| {
                let span = Span::new(
                    label.span().start,
                    blocks.instructions(index).last().unwrap_or(*label).span().end,
                );
                Entry {
                    span,
                    detail: counted(blocks.instructions(index).count() - 1, "instruction"),
                    ..self.entry(*label)
                }
            };
            entry.children = blocks
                .labels
                .iter()
                .enumerate()
                .filter(|(_, label)| label.result().is_some())
                .map(block)
                .collect();
            entry.span.end = self
                .module
                .instructions_of(definition.chunk)
                .next_back()
                .unwrap_or(definition)
                .span()
                .end;
        }
        entry
    }

    fn function_around(&self, offset: u32) -> Option<Inst<'a>> {
        let function = self.module.instruction_before(offset)?.function()?;
        (offset <= self.module.instructions_of(function.chunk).next_back()?.span().end
            && function.result().is_some())
        .then_some(function)
    }

    pub fn function_at(&self, offset: u32) -> Option<Entry> {
        self.function_around(offset).map(|function| self.entry(function))
    }

    pub fn calls_in(&self, offset: u32) -> Vec<Span> {
        let instructions = self
            .function_around(offset)
            .into_iter()
            .flat_map(|function| self.module.instructions_of(function.chunk));
        instructions
            .filter(|each| each.is(Op::FunctionCall))
            .filter_map(|call| Some(call.span_of(call.operands().first()?)))
            .collect()
    }

    pub fn graph(&self, offset: u32) -> Option<Graph> {
        let function = self.function_around(offset)?;
        let (entry, successors) =
            (self.entry(function), self.module.blocks(function.chunk).cfg().successors);
        (entry.children.len() == successors.len()).then_some(Graph {
            function: entry.name,
            blocks: entry.children,
            successors,
        })
    }

    /// The parts of the module before its functions.
    pub fn sections(&self) -> Vec<Span> {
        runs(self.module.header().map(|each| (each.section(), each.span())))
    }

    pub fn enclosing(&self, offset: u32) -> Vec<Span> {
        let Some(instruction) = self.module.instruction_before(offset) else { return Vec::new() };
        instruction
            .words()
            .iter()
            .map(|word| instruction.span_of(word))
            .chain([instruction.opcode_span(), instruction.span()])
            .collect()
    }

    fn instructions_in(&self, span: Span) -> impl Iterator<Item = Inst<'a>> {
        let chunks =
            (self.module.chunk_at(span.start).0..=self.module.chunk_at(span.end).0).map(ChunkId);
        chunks
            .flat_map(|chunk| self.module.instructions_of(chunk))
            .filter(move |each| each.span().meets(span))
    }

    pub fn highlights(&self, lines: Span) -> Vec<(Span, Highlight)> {
        let class = |word: &Operand| match word.value {
            Value::Id(id) => {
                match self.module.definition(id).map(|definition| (kind_of(definition), definition))
                {
                    Some((Kind::Function, _)) => Highlight::Function,
                    Some((Kind::Block, _)) => Highlight::Label,
                    Some((Kind::Type, _)) => Highlight::Type,
                    Some((_, definition)) if definition.is(Op::FunctionParameter) => {
                        Highlight::Parameter
                    }
                    Some((_, definition)) if !definition.in_function() => Highlight::Global,
                    _ => Highlight::Local,
                }
            }
            Value::Number => Highlight::Literal,
            Value::String => Highlight::String,
            Value::Opcode(_) => Highlight::Opcode,
            _ => Highlight::Enumerant,
        };
        let words = |each: Inst<'a>| {
            each.words()
                .iter()
                .map(move |word| (each.span_of(word), class(word)))
                .chain([(each.opcode_span(), Highlight::Opcode)])
        };
        let mut all: Vec<_> = self
            .instructions_in(lines)
            .flat_map(words)
            .filter(|(span, _)| !span.is_empty())
            .collect();
        all.sort_by_key(|&(span, _)| span);
        all
    }

    /// What a name does not say: the type behind a number, a constant's value, and the path of an
    /// access chain.
    pub fn inlays(&self, lines: Span) -> Vec<Inlay> {
        let mut inlays = Vec::new();
        for instruction in self.instructions_in(lines) {
            for (word, definition) in instruction
                .arguments()
                .iter()
                .filter_map(|word| Some((word, instruction.resolve(word)?)))
            {
                let (name, is_type) = (&definition.name()[1..], definition.is_type());
                let text = if is_type {
                    name.bytes().all(|byte| byte.is_ascii_digit()).then(|| definition.spelled())
                } else {
                    constant(definition, &mut 0).filter(|value| {
                        !name.ends_with(&format!("_{}", value.replace('.', "_").replace('-', "n")))
                            && name != value
                    })
                };
                inlays.extend(text.map(|text| Inlay {
                    offset: instruction.span_of(word).end,
                    text: format!("={}", abbreviate(&text, LONGEST_INLAY)),
                    is_type,
                }));
            }
            let path = self
                .selects(instruction)
                .and_then(|selects| Some(selects.split('`').nth(1)?.to_owned()));
            inlays.extend(path.map(|path| Inlay {
                offset: instruction.span().end,
                text: format!(" {}", abbreviate(&path, LONGEST_INLAY)),
                is_type: false,
            }));
        }
        inlays
    }
}
