use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::Builtin;
use spirv_lens_rules::asm::needs_of;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand, Value};
use spirv_lens_spirv::grammar::{self, Enumerant};

use super::Asm;
use crate::Hover;
use crate::reference::{describe_needs, opcode_hover, storage_class_sentence};

const MOST_USERS: usize = 5;
const MOST_DECORATIONS: usize = 12;

impl<'a> Asm<'a> {
    /// The instruction at `offset`, and the word there unless that is its opcode.
    pub(super) fn word_at(&self, offset: u32) -> Option<(Inst<'a>, Option<&'a Operand>)> {
        let instruction = self.module.instruction_before(offset)?;
        let word =
            instruction.words().iter().find(|word| instruction.span_of(word).touches(offset));
        (word.is_some() || instruction.opcode_span().touches(offset)).then_some((instruction, word))
    }

    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let (instruction, word) = self.word_at(offset)?;
        let Some(word) = word else {
            return Some(opcode_hover(instruction.opcode()?, instruction.opcode_span()));
        };
        let span = instruction.span_of(word);
        match word.value {
            Value::Id(id) => Some(self.id_hover(self.module.definition(id)?, span)),
            Value::Enumerant(enumeration, value) => {
                let parts: Vec<&Enumerant> = enumeration.parts(value).collect();
                let mut facts: Vec<String> = parts
                    .iter()
                    .flat_map(|part| describe_needs(&part.needs, instruction.is(Op::Capability)))
                    .collect();
                facts.extend(
                    instruction
                        .enumerant(0)
                        .filter(|_| instruction.is(Op::Capability))
                        .map(|name| self.users_of(name)),
                );
                facts.splice(
                    0..0,
                    parts
                        .first()
                        .filter(|_| enumeration.name == "StorageClass")
                        .and_then(|class| storage_class_sentence(class.name))
                        .map(str::to_owned),
                );
                Some(Hover {
                    span,
                    signature: format!(
                        "{} {} = {value}",
                        enumeration.name,
                        instruction.text_of(word)
                    ),
                    facts,
                    ..Hover::default()
                })
            }
            Value::Opcode(opcode) => Some(opcode_hover(opcode, span)),
            _ if instruction.operands().get(1) == Some(word) => {
                let (set, opcode) = instruction.extended()?;
                let facts = self
                    .value_type(instruction)
                    .and_then(|ty| ty.builtin)
                    .map(|symbol| translation(&symbol));
                Some(Hover {
                    span,
                    signature: format!("{set} {} = {}", opcode.name, opcode.number),
                    facts: Vec::from_iter(facts),
                    ..Hover::default()
                })
            }
            _ => None,
        }
    }

    fn id_hover(&self, definition: Inst, span: Span) -> Hover {
        let (name, mut facts) = (definition.name(), Vec::new());
        let signature = match self.value_type(definition) {
            Some(ty) => {
                facts.extend(ty.evidence.map(|evidence| format!("It is untyped, and {evidence}.")));
                facts.extend(ty.selects.map(|selects| format!("Selects: {selects}.")));
                facts.extend(ty.builtin.map(|symbol| translation(&symbol)));
                format!(
                    "{name}: {}{}",
                    ty.ty,
                    ty.constant.map(|value| format!(" = {value}")).unwrap_or_default()
                )
            }
            None if definition.is_type() => format!("{name} = {}", definition.spelled()),
            None => abbreviate(definition.text(), 200),
        };
        let named = definition
            .key()
            .into_iter()
            .flat_map(|id| self.checked().annotations(id))
            .find(|each| each.is(Op::Name));
        facts.extend(
            named
                .and_then(|each| each.string(1))
                .filter(|text| **text != name[1..])
                .map(|text| format!("Named `{text}`.")),
        );
        let decorations: Vec<String> = self
            .decorations(definition)
            .iter()
            .take(MOST_DECORATIONS)
            .map(|each| format!("`{each}`"))
            .collect();
        facts.extend(
            (!decorations.is_empty()).then(|| format!("Decorated {}.", decorations.join(", "))),
        );
        Hover { span, signature, facts, ..Hover::default() }
    }

    /// The first lines that need a capability, or one that it implies.
    fn users_of(&self, capability: &str) -> String {
        let (context, implied) =
            (self.checked().context(), grammar::implied_capabilities([capability]));
        let first_lines = |wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
            let place = |instruction: Inst| {
                let mut found = None;
                needs_of(&context, instruction, &mut |needs, span| {
                    found =
                        found.or(needs.capabilities.iter().any(|name| wanted(name)).then_some(span))
                });
                let text = self.document().text();
                found.map(|span| {
                    format!(
                        "line {} (`{}`)",
                        text.line(span.start),
                        if span == instruction.opcode_span() {
                            instruction.opcode_text().into()
                        } else {
                            text.slice(Span::new(instruction.opcode_span().start, span.end))
                        }
                    )
                })
            };
            self.module
                .instructions()
                .filter(|each| !each.is(Op::Capability))
                .filter_map(place)
                .take(MOST_USERS)
                .collect()
        };
        match (first_lines(&|name| name == capability), || {
            first_lines(&|name| implied.contains(name))
        }) {
            (lines, _) if !lines.is_empty() => format!("Needed by {}.", lines.join(", ")),
            (_, indirect) => match indirect() {
                lines if lines.is_empty() => {
                    "No opcode, enumerant or type here needs it.".to_owned()
                }
                lines => format!("What it implies is needed by {}.", lines.join(", ")),
            },
        }
    }
}

fn translation(symbol: &str) -> String {
    let declared = Builtin::decode(symbol)
        .filter(|builtin| builtin.parameters.is_some())
        .map(|builtin| format!(", which is `{builtin}`"));
    format!("In LLVM IR this calls `{symbol}`{}.", declared.unwrap_or_default())
}
