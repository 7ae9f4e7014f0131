use spirv_lens_base::{Edit, MAX_NESTING};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Value};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/alignment") };

const ALIGNED: u32 = 2;

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let operands = instruction.operands();
    let (accessed, mask) = match instruction
        .op()
        .filter(|_| context.declared.addressing == Some("PhysicalStorageBuffer64"))?
    {
        Op::Load => (instruction.ty(), operands.get(1)),
        Op::Store => (instruction.input(1).and_then(Inst::ty), operands.get(2)),
        _ => return None,
    };
    instruction
        .input(0)?
        .ty()?
        .storage_class()
        .filter(|&class| class == "PhysicalStorageBuffer")?;
    if mask
        .is_some_and(|mask| matches!(mask.value, Value::Enumerant(_, bits) if bits & ALIGNED != 0))
    {
        return None;
    }
    let message = format!(
        "{} is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand",
        code(instruction.text_of(&operands[0]))
    );
    let finding = RULE.error(instruction, instruction.span_of(&operands[0]), message);
    let Some(bytes) = accessed.and_then(|ty| scalar_alignment(ty, &mut 0)) else {
        return Some(finding);
    };
    // Its literal comes before those of the higher bits.
    let edit = match mask.map(|mask| (instruction.span_of(mask), instruction.text_of(mask))) {
        Some((span, "None")) => Edit::replace(span, format!("Aligned {bytes}")),
        Some((span, _)) => Edit::insert(span.end, format!("|Aligned {bytes}")),
        None => Edit::insert(instruction.span().end, format!(" Aligned {bytes}")),
    };
    Some(finding.fix(format!("Add Aligned {bytes}"), vec![edit]))
}

/// The size of the largest scalar in `ty`, which is the least alignment that Vulkan allows.
/// `visited` bounds the work.
fn scalar_alignment(ty: Inst, visited: &mut u32) -> Option<u64> {
    *visited += 1;
    match ty.op().filter(|_| *visited < MAX_NESTING)? {
        Op::TypePointer | Op::TypeUntypedPointerKHR => Some(8),
        Op::TypeStruct => (0..ty.operands().len())
            .map(|index| scalar_alignment(ty.input(index)?, visited))
            .max()?,
        _ => ty
            .width()
            .map(|bits| bits.div_ceil(8))
            .or_else(|| scalar_alignment(ty.member(None).ok()?, visited)),
    }
}
