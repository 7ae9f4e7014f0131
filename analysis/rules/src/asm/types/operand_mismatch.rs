use spirv_lens_base::Edit;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("type/operand-mismatch") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    use Op::*;
    if let Some(written_type) = instruction.result_type()
        && let Some(definition) = instruction.resolve(written_type)
        && !definition.is_type()
    {
        let message = format!("{} is no type", code(definition.name()));
        return Some(RULE.error_on(instruction, written_type, message));
    }

    let operands = instruction.operands();
    match instruction.op()? {
        Load | Store => check_access(instruction),
        Variable => check_variable(instruction),
        // Every other operand is the label of a block.
        Phi => expect_result_type(instruction, operands.iter().step_by(2)),
        Select => expect_kind(instruction, &operands[0], TypeBool, "a condition")
            .or_else(|| expect_result_type(instruction, &operands[1..])),
        BranchConditional => expect_kind(instruction, &operands[0], TypeBool, "a condition"),
        ReturnValue => {
            let returned = instruction.function()?.ty()?;
            expect_type(instruction, &operands[0], returned, "the function's result")
        }
        Return => check_return(instruction),
        CopyObject => expect_result_type(instruction, operands),
        FAdd | FSub | FMul | FDiv | FRem | FMod | FNegate => {
            expect_kind(instruction, &operands[0], TypeFloat, "a float")
                .or_else(|| expect_result_type(instruction, operands))
        }
        IAdd | ISub | IMul | SDiv | UDiv | SRem | SMod | UMod | SNegate | BitwiseAnd
        | BitwiseOr | BitwiseXor | Not => check_integer_arithmetic(instruction),
        _ => None,
    }
}

fn check_access(access: Inst) -> Option<Finding> {
    let pointer = &access.operands()[0];
    let Some(pointer_type) = access.resolve(pointer)?.ty() else {
        return no_value(access, pointer);
    };
    let name = access.text_of(pointer);
    if pointer_type.storage_class().is_none() {
        let message =
            format!("{} is {}, and this needs a pointer", code(name), describe(pointer_type));
        return Some(RULE.error_on(access, pointer, message));
    }
    let pointee = pointer_type.pointee()?;
    if access.is(Op::Store) {
        return expect_type(access, &access.operands()[1], pointee, "the pointee");
    }

    let loaded = access.ty()?;
    if loaded == pointee {
        return None;
    }
    let message = format!(
        "this loads {}, but {} points to {}",
        describe(loaded),
        code(name),
        describe(pointee)
    );
    let span = access.span_of(access.result_type()?);
    let edits = vec![Edit::replace(span, pointee.name())];
    Some(RULE.error(access, span, message).guess(format!("Load {}", pointee.name()), edits))
}

fn check_variable(variable: Inst) -> Option<Finding> {
    let ty = variable.ty()?;
    let class = variable.enumerant(0)?;
    let Some(class_of_type) = ty.storage_class() else {
        let message = format!("a variable's type is a pointer, and this is {}", describe(ty));
        return Some(RULE.error_on(variable, variable.result_type()?, message));
    };
    if class != class_of_type {
        let message = format!("the variable is in {class}, but its type is {}", describe(ty));
        return Some(RULE.error_on(variable, &variable.operands()[0], message));
    }
    let initializer = variable.operands().get(1)?;
    expect_type(variable, initializer, ty.pointee()?, "the variable")
}

fn check_return(instruction: Inst) -> Option<Finding> {
    let returned = instruction.function()?.ty()?;
    if returned.is(Op::TypeVoid) {
        return None;
    }
    let message =
        format!("the function returns {}, so this needs `OpReturnValue`", describe(returned));
    Some(RULE.error(instruction, instruction.span(), message))
}

fn check_integer_arithmetic(instruction: Inst) -> Option<Finding> {
    let operands = instruction.operands();
    for operand in operands {
        if let Some(finding) = expect_kind(instruction, operand, Op::TypeInt, "an integer") {
            return Some(finding);
        }
    }
    // Signed and unsigned integers mix, so only the width and the number of components count.
    let shape = |ty: Inst| (ty.scalar().width(), ty.components());
    let result_shape = shape(instruction.ty()?);
    let of_other_shape = operands.iter().filter(|operand| {
        let ty = instruction.resolve(operand).and_then(Inst::ty);
        ty.map(shape) != Some(result_shape)
    });
    expect_result_type(instruction, of_other_shape)
}

/// Blames the first of `operands` whose type is not that of the result.
fn expect_result_type<'a>(
    instruction: Inst,
    operands: impl IntoIterator<Item = &'a Operand>,
) -> Option<Finding> {
    let wanted = instruction.ty()?;
    operands.into_iter().find_map(|operand| expect_type(instruction, operand, wanted, "the result"))
}

/// Blames `operand` unless it has the type `wanted`. `owner` is what else has that type.
fn expect_type(instruction: Inst, operand: &Operand, wanted: Inst, owner: &str) -> Option<Finding> {
    let Some(given) = instruction.resolve(operand)?.ty() else {
        return no_value(instruction, operand);
    };
    if given == wanted {
        return None;
    }
    let name = code(instruction.text_of(operand));
    let message = format!("{name} is {}, but {owner} is {}", describe(given), describe(wanted));
    Some(RULE.error_on(instruction, operand, message))
}

/// Blames `operand` unless it is a scalar of this `kind`, or a vector of them. `noun` is the word
/// for that kind in the message.
fn expect_kind(instruction: Inst, operand: &Operand, kind: Op, noun: &str) -> Option<Finding> {
    use Op::*;
    let given = instruction.resolve(operand)?.ty()?;
    let given_kind = given.scalar().op()?;
    // Cooperative matrices compute too, and are left to the validator.
    let is_plain =
        matches!(given_kind, TypeBool | TypeInt | TypeFloat | TypePointer | TypeStruct | TypeArray);
    if given_kind == kind || !is_plain {
        return None;
    }
    let name = code(instruction.text_of(operand));
    let opcode = instruction.opcode_text();
    let message = format!("{name} is {}, and `{opcode}` needs {noun}", describe(given));
    Some(RULE.error_on(instruction, operand, message))
}

/// For an operand that has no type. If it is a value whose type is broken, that is reported there.
fn no_value(instruction: Inst, operand: &Operand) -> Option<Finding> {
    let definition = instruction.resolve(operand)?;
    let what = if definition.is_type() {
        "a type"
    } else if definition.is(Op::Label) {
        "a label"
    } else {
        return None;
    };
    let message = format!("{} is {what}, and this needs a value", code(definition.name()));
    Some(RULE.error_on(instruction, operand, message))
}
