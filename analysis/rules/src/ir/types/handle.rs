use spirv_lens_base::Span;
use spirv_lens_llvm::{Opcode, Operand, Operation};

use crate::ir::shader::{is_constant_buffer, is_handle};
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("type/handle") };

const CHOOSE_OTHERWISE: &str = "branch around the accesses, or bind the resources as one array and \
                                choose the index that `handlefrombinding` takes";
const MAKE_IT_THERE: &str =
    "inline the function, or call `handlefrombinding` where the handle is used";

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_shader() {
        return None;
    }
    let (what, advice) = match at.opcode {
        Opcode::Select | Opcode::Phi if is_handle(&at.ty) && has_two_values(at) => {
            ("be chosen at run time", CHOOSE_OTHERWISE)
        }
        Opcode::Load | Opcode::Store => return in_memory(check, at),
        Opcode::Ret if is_handle(&at.operands.first()?.ty) => ("be returned", MAKE_IT_THERE),
        Opcode::Call if at.arguments().iter().any(|argument| is_handle(&argument.ty)) => {
            let (id, callee) = check.callee(at)?;
            callee.body.as_ref()?;
            return Some(
                finding(at, "be passed to a function", MAKE_IT_THERE).covering([check.whole(id)]),
            );
        }
        _ => return None,
    };
    Some(finding(at, what, advice))
}

fn finding(at: &At, what: &str, advice: &str) -> Finding {
    let message = format!("a resource handle cannot {what}: each access has to name its binding");
    RULE.finding(Claim::Invalid, at.span, message).note(advice)
}

fn has_two_values(choice: &Operation) -> bool {
    let mut handles =
        choice.operands.iter().filter(|each| is_handle(&each.ty)).filter_map(Operand::local);
    let first = handles.next();
    handles.any(|other| Some(other) != first)
}

/// The load is to blame if there is one, since that is where the binding gets lost.
fn in_memory(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, ty) = at.access()?;
    // The backend reads the store of a constant buffer's handle as the binding of its members.
    if !is_handle(ty) || is_constant_buffer(ty) {
        return None;
    }
    let root = pointer.root(check.function);
    let maker = root.operation(check.function);
    let is_promoted =
        maker.is_some_and(|it| it.opcode == Opcode::Alloca && it.element_type() == Some(ty));
    if is_promoted {
        return None;
    }
    let (is_loaded, places) = handle_accesses(check, root);
    if at.opcode == Opcode::Store && is_loaded {
        return None;
    }
    let finding = finding(at, "be kept in memory", CHOOSE_OTHERWISE).covering(places);
    Some(finding.once_for(format!("{} {}", check.name_of(check.id), check.text(root.span))))
}

/// Whether a handle is loaded from the object, and each place where the tools may fail for it.
fn handle_accesses(check: &Check, root: &Operand) -> (bool, Vec<Span>) {
    let (mut is_loaded, mut places) = (false, Vec::new());
    for instruction in check.instructions() {
        let operation = &instruction.operation;
        let is_on_object = |pointer: &Operand| pointer.root(check.function).value == root.value;
        let is_definition = instruction.result.is_some() && instruction.result == root.local();
        if is_definition || operation.operands.iter().any(is_on_object) {
            is_loaded |= operation.opcode == Opcode::Load && is_handle(&operation.ty);
            places.push(check.span(instruction.span));
        }
    }
    places.extend(check.module.variable(root).map(|(id, _)| check.whole(id)));
    (is_loaded, places)
}
