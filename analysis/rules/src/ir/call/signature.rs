use spirv_lens_llvm::{Function, Type};

use crate::ir::{At, CALLS, Check, Rule};
use crate::wording::{code, counted};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("call/signature") };

/// The first thing in which a call differs from its callee.
enum Mismatch {
    Argument(usize),
    Count,
    Result,
}

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (id, callee) = check.callee(at)?;
    let header_is_broken = callee.result == Type::Unknown;
    if header_is_broken || at.calls("llvm.") {
        return None;
    }
    let mismatch = mismatch(at, callee)?;

    let name = check.name_of(id);
    let arguments = at.arguments();
    let (span, message) = match mismatch {
        Mismatch::Argument(index) => {
            let given = code(&arguments[index].ty);
            let taken = code(&callee.parameters[index].ty);
            let message = format!("argument {} is {given}, but {name} takes {taken}", index + 1);
            (check.span(arguments[index].full_span()), message)
        }
        Mismatch::Count => {
            let taken = counted(callee.parameters.len(), "argument");
            (at.span, format!("{name} takes {taken}, and this call passes {}", arguments.len()))
        }
        Mismatch::Result => {
            let returned = code(&callee.result);
            (at.span, format!("this call gives {}, but {name} returns {returned}", code(&at.ty)))
        }
    };

    // A builtin is expanded from the call's own types, and a result that nothing uses does no harm.
    let (index, _) = at.instruction?;
    let is_unused_result = matches!(mismatch, Mismatch::Result)
        && arguments.len() == callee.parameters.len()
        && check.uses().users(index).is_empty();
    let is_harmless = at.builtin.is_some() || is_unused_result;
    let claim = if is_harmless { Claim::Advice } else { Claim::Invalid };
    let finding = RULE
        .finding(claim, span, message)
        .related(check.head(id), "the callee")
        .note("LLVM allows this call, but `OpFunctionCall` must have the callee's own types");
    Some(finding.outliving_acceptance())
}

fn mismatch(call: &At, callee: &Function) -> Option<Mismatch> {
    let mut pairs = call.arguments().iter().zip(&callee.parameters);
    if let Some(index) = pairs.position(|(argument, parameter)| argument.ty != parameter.ty) {
        return Some(Mismatch::Argument(index));
    }
    let given = call.arguments().len();
    let taken = callee.parameters.len();
    if given < taken || (given > taken && !callee.variadic) {
        return Some(Mismatch::Count);
    }
    if call.ty != callee.result {
        return Some(Mismatch::Result);
    }
    None
}
