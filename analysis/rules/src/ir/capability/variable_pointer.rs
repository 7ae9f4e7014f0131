use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Opcode, Operand};

use crate::ir::address_spaces::STORAGE_BUFFER;
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("capability/variable-pointer") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_shader() {
        return None;
    }
    let operands = if at.opcode == Opcode::Call { &at.operands[1..] } else { &at.operands[..] };
    let mut pointers = operands.iter().filter(|operand| operand.ty.address_space().is_some());
    let first = pointers.next()?;
    let has_two_pointers = pointers.any(|other| other.value != first.value);

    let mut guilty = first;
    let (what, advice) = match at.opcode {
        Opcode::Select | Opcode::Phi if has_two_pointers => {
            ("choosing between two pointers".to_owned(), "choose the index, or the loaded values")
        }
        Opcode::ICmp if has_two_pointers => {
            ("comparing pointers".to_owned(), "compare their indices")
        }
        Opcode::Ret => {
            ("returning a pointer".to_owned(), "inline the function, or return an index")
        }
        Opcode::Call => {
            let advice = "inline the callee, or copy the part into a variable of its own";
            let (part, what) = passing_a_part(check, at)?;
            guilty = part;
            (what, advice)
        }
        _ => return None,
    };
    let message = match guilty.ty.address_space()? {
        AddressSpace::WORKGROUP | STORAGE_BUFFER => format!(
            "{what} needs the capability VariablePointers, which the backend does not declare"
        ),
        space => format!("{what} is not allowed in {space} under logical addressing"),
    };
    Some(RULE.finding(Claim::Invalid, at.span, message).note(advice))
}

/// The `getelementptr` that the call passes to a function with a body, and words for that.
fn passing_a_part<'a>(check: &Check, call: &'a At) -> Option<(&'a Operand, String)> {
    let (id, callee) = check.callee(call)?;
    let is_part = |argument: &&Operand| check.opcode_of(argument) == Some(Opcode::GetElementPtr);
    let part = call.arguments().iter().find(is_part)?;
    let is_imported = callee.body.is_none();
    if is_imported {
        return None;
    }
    let what = format!(
        "passing {}, which is only a part of a variable, to {}",
        check.quote(part),
        check.name_of(id)
    );
    Some((part, what))
}
