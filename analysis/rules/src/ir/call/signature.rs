use spirv_lens_llvm::Type;

use crate::ir::{At, Check, Rule};
use crate::wording::{code, counted};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("call/signature") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (id, callee) = check.callee(at).filter(|(_, callee)| callee.result != Type::Unknown)?;
    let (arguments, parameters) = (at.arguments(), &callee.parameters);
    let different = arguments
        .iter()
        .zip(parameters)
        .position(|(argument, parameter)| argument.ty != parameter.ty);
    let name = || check.name_of(id);
    let (span, message) = if let Some(index) = different {
        let (given, taken) = (code(&arguments[index].ty), code(&parameters[index].ty));
        (
            check.span(arguments[index].full_span()),
            format!("argument {} is {given}, but {} takes {taken}", index + 1, name()),
        )
    } else if arguments.len() < parameters.len()
        || arguments.len() > parameters.len() && !callee.variadic
    {
        (
            at.span,
            format!(
                "{} takes {}, and this call passes {}",
                name(),
                counted(parameters.len(), "argument"),
                arguments.len()
            ),
        )
    } else if at.ty != callee.result {
        (
            at.span,
            format!(
                "this call gives {}, but {} returns {}",
                code(&at.ty),
                name(),
                code(&callee.result)
            ),
        )
    } else {
        return None;
    };
    // A builtin is expanded from the call's own types, and a result that nothing uses does no harm.
    let is_unused = span == at.span
        && arguments.len() == parameters.len()
        && check.uses().users(at.instruction?.0).is_empty();
    let claim = if at.builtin.is_some() || is_unused { Claim::Advice } else { Claim::Invalid };
    let finding = RULE
        .finding(claim, span, message)
        .related(check.head(id), "the callee")
        .outliving_acceptance();
    Some(
        finding
            .note("LLVM allows this call, but `OpFunctionCall` must have the callee's own types"),
    )
    .filter(|_| !at.calls("llvm."))
}
