//! Why a pointer has its pointee, as a clause to follow "because".

use spirv_lens_base::abbreviate;
use spirv_lens_llvm::deduce::{Disagreement, Object, Pointee, Reason};
use spirv_lens_llvm::{Function, Instruction, ItemId, LocalId, Metadata, Opcode};

use crate::check::Ir;

const LONGEST_TYPE: usize = 80;
const LONGEST_OPERAND: usize = 60;

pub(super) fn evidence(
    ir: Ir,
    id: ItemId,
    function: &Function,
    local: LocalId,
    pointee: &Pointee,
) -> String {
    let ty = abbreviate(&pointee.ty.untyped().to_string(), LONGEST_TYPE);
    let instructions = function.instructions();
    let parameter = function.parameters.iter().position(|parameter| parameter.local == local);
    match &pointee.reason {
        Reason::Use(index) => of_use(ir, id, &instructions[*index as usize], &ty),
        Reason::Definition if let Some(index) = function.defining_instruction(local) => {
            of_definition(ir, id, &instructions[index], &ty)
        }
        Reason::Caller(caller) => format!("`@{caller}` passes such a pointer"),
        Reason::Attribute => {
            let attribute = parameter.and_then(|index| function.parameters[index].pointee.as_ref());
            let keyword = attribute.map_or("", |attribute| &attribute.keyword);
            format!("its attribute `{keyword}` says so")
        }
        _ => match parameter.and_then(|index| declared_in_metadata(ir, function, index)) {
            Some(declared) => format!(
                "no use tells, and the backend does not read the kernel's metadata, which says \
                 `{declared}`"
            ),
            None => "no use tells, and that is the default".to_owned(),
        },
    }
}

/// Why a `ptr` has no pointee at all.
pub(super) fn of_object(ir: Ir, id: ItemId, object: &Object) -> Option<String> {
    let call = &ir.module[id].function()?.instructions()[object.instruction as usize];
    let line = shown_line(ir, id, call.span);
    Some(format!("line {line} passes it as `{}`, which is an object and no pointer", object.name))
}

/// What becomes of a use that wants another pointee, where there are no pointer casts.
pub(super) fn other_use_in_shader(
    ir: Ir,
    id: ItemId,
    function: &Function,
    pointee: &Pointee,
    other: &Disagreement,
) -> String {
    let user = &function.instructions()[other.instruction as usize];
    let line = shown_line(ir, id, user.span);
    let wanted = abbreviate(&other.wanted.to_string(), LONGEST_TYPE);
    let is_access = matches!(user.operation.opcode, Opcode::Load | Opcode::Store);
    let is_first_member = ir.module.leading_types(&pointee.ty).any(|ty| *ty == other.wanted);
    if is_access && is_first_member {
        return format!("line {line} reaches the `{wanted}` at its start by an access chain");
    }
    format!("line {line} uses it as a pointer to `{wanted}`")
}

fn of_use(ir: Ir, id: ItemId, user: &Instruction, ty: &str) -> String {
    let line = shown_line(ir, id, user.span);
    match user.operation.opcode {
        Opcode::Load => format!("line {line} loads `{ty}` through it"),
        Opcode::Store => format!("line {line} stores `{ty}` through it"),
        Opcode::GetElementPtr => format!("line {line} indexes it as `{ty}`"),
        Opcode::Call => {
            let callee = first_operand(ir, id, user);
            format!("line {line} passes it to `{callee}`, which takes a pointer to `{ty}`")
        }
        Opcode::AtomicRmw | Opcode::CmpXchg => format!("line {line} updates `{ty}` through it"),
        other => format!("the `{}` on line {line} ties it to a pointer to `{ty}`", other.keyword()),
    }
}

fn of_definition(ir: Ir, id: ItemId, definition: &Instruction, ty: &str) -> String {
    let line = shown_line(ir, id, definition.span);
    match definition.operation.opcode {
        Opcode::Alloca => format!("line {line} allocates `{ty}`"),
        Opcode::GetElementPtr => format!("the `getelementptr` on line {line} selects `{ty}`"),
        Opcode::Load => {
            let address = first_operand(ir, id, definition);
            format!("line {line} loads it from `{address}`, which holds such a pointer")
        }
        Opcode::Call => {
            let callee = first_operand(ir, id, definition);
            format!("the call to `{callee}` on line {line} gives such a pointer")
        }
        other => format!("the `{}` on line {line} makes it from such a pointer", other.keyword()),
    }
}

fn first_operand(ir: Ir, id: ItemId, instruction: &Instruction) -> String {
    abbreviate(&ir.module[id].text[instruction.operation.operands[0].span], LONGEST_OPERAND)
}

fn declared_in_metadata<'a>(
    ir: Ir<'a>,
    function: &'a Function,
    parameter: usize,
) -> Option<&'a str> {
    let attachment = function.attachments.iter().find(|each| each.name == "kernel_arg_type")?;
    let Metadata::Tuple(types) = ir.module.resolve_metadata(&attachment.node) else { return None };
    match types.get(parameter)? {
        Metadata::Text(text) => Some(text),
        _ => None,
    }
}

fn shown_line(ir: Ir, id: ItemId, span: spirv_lens_base::Span) -> u32 {
    ir.document().shown_line(ir.module.absolute(id, span).start)
}
