use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Builtin, CType, Name};
use spirv_lens_spirv::grammar::{self, Kind};

use crate::builtin_variables::takes_dimension;

use crate::ir::{At, Check, Rule};
use crate::wording::{code, counted};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("builtin/arguments") };

/// Builtins with no instruction of their name, and the fewest arguments that the backend reads.
const OTHERS: [(&str, usize); 12] = [
    ("barrier", 1),
    ("work_group_barrier", 1),
    ("sub_group_barrier", 1),
    ("mem_fence", 1),
    ("atomic_add", 2),
    ("atomic_sub", 2),
    ("atomic_xchg", 2),
    ("atomic_cmpxchg", 3),
    ("dot", 2),
    ("__spirv_ControlBarrier", 3),
    ("__spirv_MemoryBarrier", 2),
    ("__spirv_SpecConstant", 2),
];

fn check(check: &Check, at: &At) -> Option<Finding> {
    let builtin = at.builtin.as_ref().filter(|_| !check.is_shader())?;
    let (name, given) = (builtin.stem(), at.arguments().len());
    let least = || {
        OTHERS
            .iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.1)
            .or(takes_dimension(name).then_some(1))
    };
    let wanted = operand_count(name)
        .filter(|&wanted| wanted != given)
        .or_else(|| least().filter(|&least| given < least))?;
    let message = format!(
        "{} takes {}, and this call passes {given}",
        code(name),
        counted(wanted, "argument")
    );
    let finding = RULE.finding(Claim::Invalid, at.span, message);
    Some(if takes_dimension(name) {
        finding.guess("Read dimension 0", with_dimension(check, at, builtin))
    } else {
        finding
    })
}

/// Of the OpenCL.std instruction with that name, if it takes nothing but values.
fn operand_count(name: &str) -> Option<usize> {
    let slots = &grammar::extended_opcode_named("OpenCL.std", name)?.operands;
    (slots.iter().all(|slot| slot.kind == Kind::Id && !slot.repeats) && !name.starts_with('v'))
        .then_some(slots.len())
}

fn with_dimension(check: &Check, at: &At, builtin: &Builtin) -> Option<Vec<Edit>> {
    let symbol = Name::text(
        &Builtin { parameters: Some(vec![CType::scalar("uint")?]), ..builtin.clone() }.encode()?,
    );
    let callee = at.operands[0].span;
    let close = check.text(Span::new(callee.end, at.instruction?.1.span.end)).find(')')? as u32;
    let mut edits = vec![Edit::replace(
        check.span(Span::new(callee.start, callee.end + close)),
        format!("@{symbol}(i32 0"),
    )];
    if check.module.find_global(&symbol).is_none() {
        edits.push(
            check.declaration_beside(check.callee(at)?.0, &format!("{} @{symbol}(i32)", at.ty))?,
        );
    }
    Some(edits)
}
