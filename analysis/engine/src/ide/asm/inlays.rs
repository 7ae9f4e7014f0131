//! What a name does not say: the type behind a number, a constant's value, and the path of an
//! access chain.

use spirv_lens_base::{Span, abbreviate};
use spirv_lens_spirv::asm::Inst;

use super::words::instructions_in;
use crate::check::Asm;
use crate::ide::answers::Inlay;
use crate::views::types::access_chain::selection;
use crate::views::types::asm::constant;

const LONGEST: usize = 40;

pub fn inlays(asm: Asm, lines: Span) -> Vec<Inlay> {
    let mut inlays = Vec::new();
    for instruction in instructions_in(asm.module, lines) {
        for word in instruction.arguments() {
            if let Some(definition) = instruction.resolve(word)
                && let Some(meaning) = hidden_meaning(definition)
            {
                inlays.push(Inlay {
                    offset: instruction.span_of(word).end,
                    text: format!("={}", abbreviate(&meaning, LONGEST)),
                    is_type: definition.is_type(),
                });
            }
        }
        if let Some(selection) = selection(asm, instruction) {
            inlays.push(Inlay {
                offset: instruction.span().end,
                text: format!(" {}", abbreviate(&selection.path, LONGEST)),
                is_type: false,
            });
        }
    }
    inlays
}

/// The type or the value that an id stands for, unless its name says so.
fn hidden_meaning(definition: Inst) -> Option<String> {
    let name = &definition.name()[1..];
    if definition.is_type() {
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        return is_number.then(|| definition.spelled());
    }
    let value = constant(definition)?;
    // spirv-dis calls -1.5 `%float_n1_5`.
    let suffix = format!("_{}", value.replace('.', "_").replace('-', "n"));
    if name == value || name.ends_with(&suffix) {
        return None;
    }
    Some(value)
}
