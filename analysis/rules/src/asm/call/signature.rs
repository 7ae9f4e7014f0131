use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::{code, counted};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("call/signature") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    match instruction.op()? {
        Op::FunctionCall => {
            let callee = instruction.input(0)?;
            Some(check_call(instruction, callee)?.related(callee.head(), "the callee"))
        }
        Op::Function => {
            let signature = signature(instruction)?;
            let finding = check_definition(instruction, signature)?
                .related(signature.head(), "the function's type")
                .covering([instruction.span()]);
            Some(finding)
        }
        _ => None,
    }
}

fn check_call(call: Inst, callee: Inst) -> Option<Finding> {
    let (callee_operand, arguments) = call.operands().split_first()?;
    let name = callee.name();
    if !callee.is(Op::Function) {
        return Some(RULE.error_on(call, callee_operand, format!("{} is no function", code(name))));
    }

    let signature = signature(callee)?;
    let returned = callee.ty()?;
    let result = call.ty()?;
    if result != returned {
        let message = format!(
            "this call gives {}, but {} returns {}",
            describe(result),
            code(name),
            describe(returned)
        );
        return Some(RULE.error_on(call, call.result_type()?, message));
    }

    if arguments.len() != parameter_count(signature) {
        let message = format!(
            "{} takes {}, and this call passes {}",
            code(name),
            counted(parameter_count(signature), "argument"),
            arguments.len()
        );
        return Some(RULE.error_on(call, callee_operand, message));
    }

    for (index, argument) in arguments.iter().enumerate() {
        if let Some(given) = call.resolve(argument).and_then(Inst::ty)
            && let Some(wanted) = parameter_type(signature, index)
            && given != wanted
        {
            let message = format!(
                "argument {} is {}, but {} takes {}",
                index + 1,
                describe(given),
                code(name),
                describe(wanted)
            );
            return Some(RULE.error_on(call, argument, message));
        }
    }
    None
}

fn check_definition(function: Inst, signature: Inst) -> Option<Finding> {
    if let Some(given) = function.ty()
        && let Some(wanted) = signature.input(0)
        && given != wanted
    {
        let message =
            format!("this returns {}, but its type says {}", describe(given), describe(wanted));
        return Some(RULE.error_on(function, function.result_type()?, message));
    }

    let parameters = parameters(function);
    let can_be_counted = parameters.iter().all(|parameter| parameter.is_sound());
    if can_be_counted && parameters.len() != parameter_count(signature) {
        let wanted = counted(parameter_count(signature), "parameter");
        let message = format!("its type has {wanted}, and {} follow", parameters.len());
        let finding = RULE.error_on(function, &function.operands()[1], message);
        return Some(finding.with_symptom(Symptom::ParameterCount));
    }

    for (index, parameter) in parameters.into_iter().enumerate() {
        if let Some(given) = parameter.ty()
            && let Some(wanted) = parameter_type(signature, index)
            && given != wanted
        {
            let message = format!(
                "this parameter is {}, but the function's type says {}",
                describe(given),
                describe(wanted)
            );
            return Some(RULE.error_on(parameter, parameter.result_type()?, message));
        }
    }
    None
}

/// An unknown opcode among them is taken for a misspelled parameter.
fn parameters(function: Inst<'_>) -> Vec<Inst<'_>> {
    std::iter::successors(function.next(), |each| each.next())
        .take_while(|each| !each.is(Op::Label) && each.chunk == function.chunk)
        .filter(|each| each.is(Op::FunctionParameter) || each.opcode().is_none())
        .collect()
}

/// The function's `OpTypeFunction`. Its operands are the type of the result, and then those of the
/// parameters.
fn signature(function: Inst<'_>) -> Option<Inst<'_>> {
    function.input(1).filter(|ty| ty.is(Op::TypeFunction))
}

fn parameter_count(signature: Inst) -> usize {
    signature.operands().len() - 1
}

fn parameter_type(signature: Inst<'_>, index: usize) -> Option<Inst<'_>> {
    signature.input(index + 1)
}
