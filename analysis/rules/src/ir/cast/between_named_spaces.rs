use spirv_lens_llvm::{Opcode, Operation, Type};
use spirv_lens_spirv::Op;

use super::{Cast, converts_to_generic, is_cross_workgroup};
use crate::ir::{At, Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::AddrSpaceCast],
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("cast/between-named-spaces")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::in_kernel(check, at)?;
    if !converts_to_generic(cast.from) || !converts_to_generic(cast.to) {
        return None;
    }
    let is_same_memory = is_cross_workgroup(cast.from) && is_cross_workgroup(cast.to);
    let is_cast_back = cast.source.root(check.function).ty.address_space() == Some(cast.to);
    if is_same_memory || is_cast_back {
        return None;
    }

    let users = check.pointer_users(at);
    let dereference = users.iter().find(|user| may_dereference(&user.operation, &at.ty));
    let claim = if dereference.is_some() { Claim::Silent } else { Claim::Advice };
    let message = format!("the cast of {} gives an undefined pointer", cast.describe(check));
    let note = "the backend goes through Generic, but the memory stays where it is: one side of a \
                cast must be addrspace(4)";
    let mut finding = RULE.finding(claim, at.span, message).note(note);
    if let Some(user) = dereference
        && !user.span.covers(at.view.span)
    {
        finding = finding.related(check.span(user.span), "it is used here");
    }
    Some(finding.fix("Access memory through the original pointer", cast.bypass(check, at)))
}

/// An intrinsic such as an annotation does not, nor does an access after a cast to another type.
fn may_dereference(user: &Operation, pointer_type: &Type) -> bool {
    if let Some((pointer, _)) = user.access() {
        return pointer.ty == *pointer_type;
    }
    user.opcode == Opcode::Call && (!user.calls("llvm.") || user.calls("llvm.mem"))
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    finding.claim == Claim::Advice
        || output.has(finding, Op::GenericCastToPtr)
        || output.has(finding, Op::SpecConstantOp)
}
