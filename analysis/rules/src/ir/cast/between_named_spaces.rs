use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Instruction, Opcode};
use spirv_lens_spirv::Op;

use super::{Cast, converts_to_generic};
use crate::ir::{At, Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("cast/between-named-spaces")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::in_kernel(check, at)
        .filter(|cast| converts_to_generic(cast.from) && converts_to_generic(cast.to))?;
    let is_global = |space: AddressSpace| matches!(space.0, 1 | 5 | 6);
    let original = cast.source.root(check.function).ty.address_space();
    if is_global(cast.from) && is_global(cast.to) || original == Some(cast.to) {
        return None;
    }
    // A pointer that only goes to an annotation, or is cast back, is never followed.
    let follows = |user: &&Instruction| match user.operation.access() {
        Some((pointer, _)) => pointer.ty == at.ty,
        None => {
            user.operation.opcode == Opcode::Call
                && (!user.operation.calls("llvm.") || user.operation.calls("llvm.mem"))
        }
    };
    let follower = check.pointer_users(at).into_iter().find(follows);
    let message = format!("the cast of {} gives an undefined pointer", cast.describe(check));
    let finding = RULE.finding(
        if follower.is_some() { Claim::Silent } else { Claim::Advice },
        at.span,
        message,
    );
    let finding = finding.note(
        "the backend goes through Generic, but the memory stays where it is: one side of a cast must be addrspace(4)",
    );
    let follower = follower.map(|user| check.span(user.span)).filter(|span| !span.covers(at.span));
    let finding = follower
        .into_iter()
        .fold(finding, |finding, span| finding.related(span, "it is used here"));
    Some(finding.fix("Access memory through the original pointer", cast.bypass(check, at)))
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    finding.claim == Claim::Advice
        || output.has(finding, Op::GenericCastToPtr)
        || output.has(finding, Op::SpecConstantOp)
}
