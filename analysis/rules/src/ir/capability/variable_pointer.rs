use spirv_lens_llvm::{Opcode, Operand};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("capability/variable-pointer") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let is_pointer = |operand: &&Operand| operand.ty.address_space().is_some();
    let pointer = at
        .operands
        .iter()
        .skip(usize::from(at.opcode == Opcode::Call))
        .find(is_pointer)
        .filter(|_| check.is_shader())?;
    let is_choice =
        || at.operands.iter().filter(is_pointer).any(|other| other.value != pointer.value);
    let (what, advice) = match at.opcode {
        Opcode::Select | Opcode::Phi if is_choice() => {
            ("choosing between two pointers".to_owned(), "choose the index, or the loaded values")
        }
        Opcode::ICmp if is_choice() => ("comparing pointers".to_owned(), "compare their indices"),
        Opcode::Ret => {
            ("returning a pointer".to_owned(), "inline the function, or return an index")
        }
        Opcode::Call => {
            let (callee, _) = check.callee(at).filter(|(_, callee)| callee.body.is_some())?;
            let is_member = |argument: &&Operand| {
                argument
                    .operation(check.function)
                    .is_some_and(|source| source.opcode == Opcode::GetElementPtr)
            };
            let member = at.arguments().iter().find(is_member)?;
            let what = format!(
                "passing {}, which is only a part of a variable, to {}",
                check.quote(member),
                check.name_of(callee)
            );
            (what, "inline the callee, or copy the part into a variable of its own")
        }
        _ => return None,
    };
    let space = pointer.ty.address_space()?;
    let why = match space.0 {
        3 | 11 => {
            "needs the capability VariablePointers, which the backend does not declare".to_owned()
        }
        _ => format!("is not allowed in {space} under logical addressing"),
    };
    Some(RULE.finding(Claim::Invalid, at.span, format!("{what} {why}")).note(advice))
}
