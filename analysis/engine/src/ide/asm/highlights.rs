//! The class of each word, with an id's class taken from its definition.

use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, Inst, Operand, Value};

use super::outline::kind_of;
use super::words::instructions_in;
use crate::check::Asm;
use crate::ide::answers::Kind;
use crate::ide::highlight::Highlight;

pub fn highlights(asm: Asm, lines: Span) -> Vec<(Span, Highlight)> {
    let mut all = Vec::new();
    for instruction in instructions_in(asm.module, lines) {
        for word in instruction.words() {
            all.push((instruction.span_of(word), word_class(asm.module, word)));
        }
        all.push((instruction.opcode_span(), Highlight::Opcode));
    }
    all.retain(|(span, _)| !span.is_empty());
    all.sort_by_key(|&(span, _)| span);
    all
}

fn word_class(module: &Assembly, word: &Operand) -> Highlight {
    match word.value {
        Value::Id(id) => module.definition(id).map_or(Highlight::Local, id_class),
        Value::Number => Highlight::Literal,
        Value::String => Highlight::String,
        Value::Opcode(_) => Highlight::Opcode,
        _ => Highlight::Enumerant,
    }
}

fn id_class(definition: Inst) -> Highlight {
    match kind_of(definition) {
        Kind::Function => Highlight::Function,
        Kind::Block => Highlight::Label,
        Kind::Type => Highlight::Type,
        _ if definition.is(Op::FunctionParameter) => Highlight::Parameter,
        _ if definition.in_function() => Highlight::Local,
        _ => Highlight::Global,
    }
}
