use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::grammar::Kind;
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::semantics::{self, Access, CROSS_DEVICE};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("memory/semantics") };

/// What an operand of a barrier or an atomic instruction is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::asm) enum Role {
    ExecutionScope,
    MemoryScope,
    Semantics,
}

/// The index and the role of each scope and each semantics of a barrier or an atomic instruction.
pub(in crate::asm) fn synchronizing_operands(instruction: Inst) -> Vec<(usize, Role)> {
    let is_barrier = matches!(instruction.op(), Some(Op::ControlBarrier | Op::MemoryBarrier));
    let Some(opcode) = instruction.opcode().filter(|_| is_barrier || instruction.is_atomic())
    else {
        return Vec::new();
    };
    let slots =
        opcode.operands.iter().filter(|slot| !matches!(slot.kind, Kind::Result | Kind::ResultType));
    let mut found = Vec::new();
    for (index, slot) in slots.enumerate() {
        match slot.kind {
            Kind::IdOf("Scope") if index == 0 && instruction.is(Op::ControlBarrier) => {
                found.push((index, Role::ExecutionScope));
            }
            Kind::IdOf("Scope") => found.push((index, Role::MemoryScope)),
            Kind::IdOf(_) => found.push((index, Role::Semantics)),
            _ => {}
        }
    }
    found
}

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    for (index, role) in synchronizing_operands(instruction) {
        let operand = instruction.operands().get(index)?;
        let name = code(instruction.text_of(operand));
        let value = instruction.resolve(operand)?;
        let message = match value.constant() {
            Some(bits) => wrong_value(context, instruction, role, bits),
            None if must_be_constant(context, value) => {
                Some(format!("in a shader a scope and semantics are constants, and {name} is none"))
            }
            None => None,
        };
        if let Some(message) = message {
            return Some(RULE.error_on(instruction, operand, message));
        }
    }
    None
}

fn must_be_constant(context: &Context, value: Inst) -> bool {
    let declared = context.declared;
    let is_integer = value.ty().is_some_and(|ty| ty.is(Op::TypeInt));
    let is_specialized = value.mnemonic().starts_with("SpecConstant");
    let allows_specialized = declared.has("CooperativeMatrixNV");
    declared.has("Shader") && is_integer && !(is_specialized && allows_specialized)
}

fn wrong_value(context: &Context, instruction: Inst, role: Role, bits: u64) -> Option<String> {
    if role == Role::MemoryScope && bits == CROSS_DEVICE && context.is_vulkan {
        return Some("Vulkan has no scope CrossDevice (0): use Device (1)".to_owned());
    }
    if role != Role::Semantics {
        return None;
    }
    let access = match instruction.op()? {
        Op::AtomicLoad => Access::Load,
        Op::AtomicStore | Op::AtomicFlagClear => Access::Store,
        Op::MemoryBarrier => Access::MemoryBarrier,
        _ => Access::Other,
    };
    let is_vulkan = context.is_vulkan || context.declared.memory_model == Some("Vulkan");
    Some(format!("the semantics {bits} {}", semantics::fault(bits, access, is_vulkan)?))
}
