use spirv_lens_llvm::Opcode;

use crate::ir::address_spaces::UNIFORM;
use crate::ir::shader::{is_constant_buffer, is_nested_padded_array};
use crate::ir::{ACCESSES, At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: ACCESSES, operation: Some(check), ..Rule::new("access-chain/padded-array") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, _) =
        at.access().filter(|(pointer, _)| pointer.ty.address_space() == Some(UNIFORM))?;
    let (id, member) = check.module.variable(pointer.root(check.function))?;
    if !check.is_shader() || !is_nested_padded_array(check.module, &member.ty) {
        return None;
    }
    let name = check.name_of(id);
    let message = format!(
        "the backend cannot index {name}, a padded array of padded arrays in a constant buffer"
    );
    let note =
        "give the inner arrays elements of 16 bytes, such as `<4 x float>`, which need no padding";

    // The backend makes the access chains where the handle is stored.
    let stores = check.instructions().iter().filter(|each| each.operation.opcode == Opcode::Store);
    let of_handles = stores.filter(|store| is_constant_buffer(&store.operation.operands[0].ty));
    let finding = RULE.finding(Claim::Refused, at.span, message).note(note).once_for(name);
    Some(finding.covering(of_handles.map(|store| check.span(store.span))))
}
