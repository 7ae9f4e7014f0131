use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::{code, counted};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("call/signature") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    match instruction.op()? {
        Op::FunctionCall => call(instruction),
        Op::Function => definition(instruction),
        _ => None,
    }
}

fn signature(function: Inst<'_>) -> Option<Inst<'_>> {
    function.input(1).filter(|ty| ty.is(Op::TypeFunction))
}

fn call(call: Inst) -> Option<Finding> {
    let (callee, (target, arguments)) = (call.input(0)?, call.operands().split_first()?);
    let name = || code(callee.name());
    let error = |operand, message: String| {
        Some(RULE.error(call, call.span_of(operand), message).related(callee.head(), "the callee"))
    };
    if !callee.is(Op::Function) {
        return error(target, format!("{} is no function", name()));
    }
    let (signature, returned) = (signature(callee)?, callee.ty()?);
    let count = signature.operands().len() - 1;
    if call.ty()? != returned {
        return error(
            call.result_type()?,
            format!(
                "this call gives {}, but {} returns {}",
                describe(call.ty()?),
                name(),
                describe(returned)
            ),
        );
    } else if arguments.len() != count {
        return error(
            target,
            format!(
                "{} takes {}, and this call passes {}",
                name(),
                counted(count, "argument"),
                arguments.len()
            ),
        );
    }
    arguments.iter().enumerate().find_map(|(index, argument)| {
        let (given, taken) = call
            .resolve(argument)?
            .ty()
            .zip(signature.input(index + 1))
            .filter(|(given, taken)| given != taken)?;
        error(
            argument,
            format!(
                "argument {} is {}, but {} takes {}",
                index + 1,
                describe(given),
                name(),
                describe(taken)
            ),
        )
    })
}

fn definition(function: Inst) -> Option<Finding> {
    let signature = signature(function)?;
    let error = |at: Inst, span, message: String| {
        Some(
            RULE.error(at, span, message)
                .related(signature.head(), "the function's type")
                .covering([function.span()]),
        )
    };
    if let Some((own, typed)) =
        function.ty().zip(signature.input(0)).filter(|(own, typed)| own != typed)
    {
        return error(
            function,
            function.span_of(function.result_type()?),
            format!("this returns {}, but its type says {}", describe(own), describe(typed)),
        );
    }
    let after = std::iter::successors(function.next(), |each| each.next())
        .take_while(|each| !each.is(Op::Label) && each.chunk == function.chunk);
    let parameters: Vec<Inst> =
        after.filter(|each| each.is(Op::FunctionParameter) || each.opcode().is_none()).collect();
    let count = signature.operands().len() - 1;
    if parameters.len() != count && parameters.iter().all(|each| each.is_sound()) {
        let message = format!(
            "its type has {}, and {} follow",
            counted(count, "parameter"),
            parameters.len()
        );
        return error(function, function.span_of(&function.operands()[1]), message)
            .map(|each| each.with_symptom(Symptom::ParameterCount));
    }
    parameters.into_iter().enumerate().find_map(|(index, parameter)| {
        let (own, typed) =
            parameter.ty().zip(signature.input(index + 1)).filter(|(own, typed)| own != typed)?;
        error(
            parameter,
            parameter.span_of(parameter.result_type()?),
            format!(
                "this parameter is {}, but the function's type says {}",
                describe(own),
                describe(typed)
            ),
        )
    })
}
