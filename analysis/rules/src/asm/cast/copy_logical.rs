use spirv_lens_base::{Edit, MAX_NESTING};
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/copy-logical") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| op == Op::CopyLogical)?;
    if cast.from == cast.to {
        let message = format!("`OpCopyLogical` changes the type, but {} already", cast.source_is());
        let edit = Edit::replace(instruction.opcode_span(), "OpCopyObject");
        return Some(
            RULE.error(instruction, cast.type_span, message)
                .fix("Change to OpCopyObject", vec![edit]),
        );
    }
    let (from, to) = first_difference(cast.from, cast.to, &mut 0)?;
    let message = format!(
        "`OpCopyLogical` needs types with the same parts, but where the operand has {} the result has {}",
        describe(from),
        describe(to)
    );
    let finding = RULE.error(instruction, cast.source_span, message);
    if from.is(Op::TypeArray) && to.is(Op::TypeArray) {
        return Some(finding.note("two arrays match only if one id gives both their lengths"));
    }
    Some(finding)
}

/// The first parts that do not match. `visited` bounds the work, since a type may hold itself.
fn first_difference<'a>(
    from: Inst<'a>,
    to: Inst<'a>,
    visited: &mut u32,
) -> Option<(Inst<'a>, Inst<'a>)> {
    *visited += 1;
    if from == to || *visited >= MAX_NESTING {
        return None;
    }
    let parts = match (from.op()?, to.op()?) {
        (Op::TypeArray, Op::TypeArray) if from.operand_id(1) == to.operand_id(1) => 1,
        (Op::TypeStruct, Op::TypeStruct) if from.length() == to.length() => from.operands().len(),
        _ => return Some((from, to)),
    };
    (0..parts)
        .find_map(|index| first_difference(from.input_type(index)?, to.input_type(index)?, visited))
}
