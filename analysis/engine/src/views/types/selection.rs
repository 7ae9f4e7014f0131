//! The builtin that a pointer of IR reads, or the member that its `getelementptr` selects.

use spirv_lens_base::abbreviate;
use spirv_lens_llvm::{ItemId, Opcode, Operand, Operation, Type};
use spirv_lens_rules::ir::{BuiltinRead, describe_builtin_read};

use crate::check::Ir;

const LONGEST_TYPE: usize = 80;

/// As in `` `.1[%i]` of `%struct.Scene`, at byte offset 16 + 4 × %i ``.
pub(crate) fn selects(ir: Ir, id: ItemId, pointer: &Operand) -> Option<String> {
    let function = ir.module[id].function();
    if let Some(builtin) = describe_builtin_read(&ir.context(), function, pointer) {
        return Some(builtin);
    }
    let gep = getelementptr(ir, id, pointer)?;
    let offset = byte_offset(ir, id, gep)?;
    match member_of(ir, id, gep) {
        Some(Member { container, path }) => {
            let container = abbreviate(&container.to_string(), LONGEST_TYPE);
            Some(format!("`{path}` of `{container}`, at byte offset {offset}"))
        }
        None => Some(format!("byte offset {offset}")),
    }
}

/// The same in a word, for a `getelementptr` that does not plainly say it.
pub(crate) fn selected_member(ir: Ir, id: ItemId, pointer: &Operand) -> Option<String> {
    let gep = getelementptr(ir, id, pointer)?;
    if let Some(read) = BuiltinRead::at(&ir.context(), ir.module[id].function(), pointer) {
        return Some(read.opencl_call().unwrap_or_else(|| read.to_string()));
    }
    Some(member_of(ir, id, gep)?.path)
}

fn getelementptr<'a>(ir: Ir<'a>, id: ItemId, pointer: &'a Operand) -> Option<&'a Operation> {
    let operation = pointer.operation(ir.module[id].function())?;
    (operation.opcode == Opcode::GetElementPtr).then_some(operation)
}

/// As in `16 + 4 × %i`.
fn byte_offset(ir: Ir, id: ItemId, gep: &Operation) -> Option<String> {
    let offset = ir.context().layout().offset(gep)?;
    let mut terms = Vec::new();
    if offset.constant != 0 || offset.scaled.is_empty() {
        terms.push(offset.constant.to_string());
    }
    for (index, stride) in &offset.scaled {
        terms.push(format!("{stride} × {}", &ir.module[id].text[index.span]));
    }
    Some(terms.join(" + "))
}

struct Member {
    /// The type that the `getelementptr` goes into.
    container: Type,
    path: String,
}

fn member_of(ir: Ir, id: ItemId, gep: &Operation) -> Option<Member> {
    let context = ir.context();
    let function = ir.module[id].function();
    let container;
    let path;
    if let Some(bytes) = gep.byte_offset() {
        container = ir.pointees(id).of(context.scope(), function, &gep.operands[0])?;
        path = context.layout().path_to(&container, bytes.integer()?).ok()?;
    } else {
        container = gep.element_type()?.clone();
        path = ir.module.path_of(&container, gep.operands.get(2..)?)?;
    }
    if path.is_empty() {
        return None;
    }
    Some(Member { path: ir.checked().facts.spell(id, &path), container })
}
