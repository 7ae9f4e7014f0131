use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/address-space") };
static FROM_CONSTANT: Rule = Rule::new("cast/constant-to-generic");

const NAMED: [&str; 4] = ["Workgroup", "CrossWorkgroup", "Function", "CodeSectionINTEL"];
const WHICH: &str =
    "only Workgroup, CrossWorkgroup and Function pointers convert to and from Generic";

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| {
        matches!(op, Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit)
    })?;
    let (op, name) = (cast.op, code(cast.name));
    let on_source = |message: String| Some(RULE.error(instruction, cast.source_span, message));
    let on_type = |message: String| Some(RULE.error(instruction, cast.type_span, message));
    let Some(from) = cast.from.storage_class() else {
        return on_source(format!("`Op{op:?}` takes a pointer, but {}", cast.source()));
    };
    let Some(to) = cast.to.storage_class() else {
        return on_type(format!(
            "`Op{op:?}` gives a pointer, but the result type is {}",
            describe(cast.to)
        ));
    };
    match (op == Op::PtrCastToGeneric, from, to) {
        (true, "UniformConstant", "Generic") => Some(
            FROM_CONSTANT
                .error(
                    instruction,
                    cast.source_span,
                    format!("cannot cast {name} from UniformConstant to Generic"),
                )
                .note(WHICH),
        ),
        (true, _, "Generic") if !NAMED.contains(&from) => {
            on_source(format!("cannot cast {name} from {from} to Generic"))
                .map(|each| each.note(WHICH))
        }
        (true, ..) if to != "Generic" => on_type(format!(
            "`Op{op:?}` gives a Generic pointer, but the result type is {}",
            describe(cast.to)
        )),
        (false, ..) if from != "Generic" => {
            on_source(format!("`Op{op:?}` takes a Generic pointer, but {}", cast.source()))
        }
        (false, ..) if !NAMED.contains(&to) => {
            on_type(format!("cannot cast {name} from Generic to {to}")).map(|each| each.note(WHICH))
        }
        (false, ..) if instruction.enumerant(1).is_some_and(|stated| stated != to) => {
            on_type(format!(
                "the result type points into {to}, but the cast is to {}",
                instruction.enumerant(1)?
            ))
        }
        _ => {
            let (before, after) = cast
                .from
                .pointee()
                .zip(cast.to.pointee())
                .filter(|(before, after)| before != after)?;
            on_type(format!(
                "a cast between storage classes keeps the pointee, but {name} points to {} and the result to {}",
                describe(before),
                describe(after)
            ))
        }
    }
}
