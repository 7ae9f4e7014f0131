use spirv_lens_base::Edit;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("type/operand-mismatch") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    use Op::*;
    let operands = instruction.operands();
    if let Some(written) = instruction.result_type()
        && let Some(other) = instruction.resolve(written).filter(|definition| !definition.is_type())
    {
        return error(instruction, written, format!("{} is no type", code(other.name())));
    }
    let like_result = |operands: &mut dyn Iterator<Item = &Operand>| {
        let ty = instruction.ty()?;
        operands.filter_map(|operand| must_be(instruction, operand, ty, "the result")).next()
    };
    match instruction.op()? {
        Load | Store => access(instruction),
        Variable => variable(instruction),
        Phi => like_result(&mut operands.iter().step_by(2)),
        Select => of_kind(instruction, &operands[0], TypeBool, "a condition")
            .or_else(|| like_result(&mut operands[1..].iter())),
        BranchConditional => of_kind(instruction, &operands[0], TypeBool, "a condition"),
        ReturnValue => must_be(
            instruction,
            &operands[0],
            instruction.function()?.ty()?,
            "the function's result",
        ),
        Return => {
            let ty = instruction.function()?.ty().filter(|ty| !ty.is(TypeVoid))?;
            Some(RULE.error(
                instruction,
                instruction.span(),
                format!("the function returns {}, so this needs `OpReturnValue`", describe(ty)),
            ))
        }
        CopyObject => like_result(&mut operands.iter()),
        FAdd | FSub | FMul | FDiv | FRem | FMod | FNegate => {
            of_kind(instruction, &operands[0], TypeFloat, "a float")
                .or_else(|| like_result(&mut operands.iter()))
        }
        IAdd | ISub | IMul | SDiv | UDiv | SRem | SMod | UMod | SNegate | BitwiseAnd
        | BitwiseOr | BitwiseXor | Not => {
            // Signed and unsigned integers mix.
            let shape = |ty: Inst| (ty.scalar().width(), ty.components());
            let is_other = |operand: &&Operand| {
                instruction.resolve(operand).and_then(Inst::ty).map(shape)
                    != instruction.ty().map(shape)
            };
            let kind = operands
                .iter()
                .find_map(|operand| of_kind(instruction, operand, TypeInt, "an integer"));
            kind.or_else(|| like_result(&mut operands.iter().filter(is_other)))
        }
        _ => None,
    }
}

fn error(instruction: Inst, operand: &Operand, message: String) -> Option<Finding> {
    Some(RULE.error(instruction, instruction.span_of(operand), message))
}

/// The type of a value, or the finding that it is none.
fn type_of<'a>(instruction: Inst<'a>, operand: &Operand) -> Result<Inst<'a>, Option<Box<Finding>>> {
    let value = instruction.resolve(operand).ok_or(None)?;
    let what = if value.is_type() { "a type" } else { "a label" };
    value.ty().ok_or_else(|| {
        let message = format!("{} is {what}, and this needs a value", code(value.name()));
        error(instruction, operand, message)
            .filter(|_| value.is_type() || value.is(Op::Label))
            .map(Box::new)
    })
}

fn must_be(instruction: Inst, operand: &Operand, wanted: Inst, whose: &str) -> Option<Finding> {
    match type_of(instruction, operand) {
        Ok(own) if own == wanted => None,
        Ok(own) => error(
            instruction,
            operand,
            format!(
                "{} is {}, but {whose} is {}",
                code(instruction.text_of(operand)),
                describe(own),
                describe(wanted)
            ),
        ),
        Err(finding) => finding.map(|finding| *finding),
    }
}

fn of_kind(instruction: Inst, operand: &Operand, kind: Op, what: &str) -> Option<Finding> {
    let own = instruction.resolve(operand)?.ty()?;
    // Cooperative matrices compute too, and are left to the validator.
    let is_plain = matches!(
        own.scalar().op()?,
        Op::TypeBool
            | Op::TypeInt
            | Op::TypeFloat
            | Op::TypePointer
            | Op::TypeStruct
            | Op::TypeArray
    );
    (is_plain && !own.scalar().is(kind)).then(|| {
        error(
            instruction,
            operand,
            format!(
                "{} is {}, and `{}` needs {what}",
                code(instruction.text_of(operand)),
                describe(own),
                instruction.opcode_text()
            ),
        )
    })?
}

fn access(instruction: Inst) -> Option<Finding> {
    let pointer = &instruction.operands()[0];
    let ty = match type_of(instruction, pointer) {
        Ok(ty) => ty,
        Err(finding) => return finding.map(|finding| *finding),
    };
    let name = || code(instruction.text_of(pointer));
    if ty.storage_class().is_none() {
        return error(
            instruction,
            pointer,
            format!("{} is {}, and this needs a pointer", name(), describe(ty)),
        );
    }
    let pointee = ty.pointee()?;
    if instruction.is(Op::Store) {
        return must_be(instruction, &instruction.operands()[1], pointee, "the pointee");
    }
    let (written, own) =
        instruction.result_type().zip(instruction.ty()).filter(|&(_, own)| own != pointee)?;
    let finding = error(
        instruction,
        written,
        format!("this loads {}, but {} points to {}", describe(own), name(), describe(pointee)),
    )?;
    Some(finding.guess(
        format!("Load {}", pointee.name()),
        vec![Edit::replace(instruction.span_of(written), pointee.name())],
    ))
}

fn variable(variable: Inst) -> Option<Finding> {
    let (ty, class) = variable.ty().zip(variable.enumerant(0))?;
    match ty.storage_class() {
        None => error(
            variable,
            variable.result_type()?,
            format!("a variable's type is a pointer, and this is {}", describe(ty)),
        ),
        Some(own) if own != class => error(
            variable,
            &variable.operands()[0],
            format!("the variable is in {class}, but its type is {}", describe(ty)),
        ),
        Some(_) => must_be(variable, variable.operands().get(1)?, ty.pointee()?, "the variable"),
    }
}
