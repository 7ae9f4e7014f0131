use spirv_lens_base::{Edit, MAX_NESTING};
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/alignment") };

fn check(context: &Context, access: Inst) -> Option<Finding> {
    if context.declared.addressing != Some("PhysicalStorageBuffer64") {
        return None;
    }
    let (value_type, mask_index) = match access.op()? {
        Op::Load => (access.ty(), 1),
        Op::Store => (access.input(1).and_then(Inst::ty), 2),
        _ => return None,
    };
    let pointer = access.operands().first()?;
    let class = access.resolve(pointer)?.ty()?.storage_class()?;
    if class != "PhysicalStorageBuffer" || access.has_flag(mask_index, "Aligned") {
        return None;
    }

    let message = format!(
        "{} is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand",
        code(access.text_of(pointer))
    );
    let finding = RULE.error_on(access, pointer, message);
    let Some(bytes) = value_type.and_then(|ty| scalar_alignment(ty, &mut 0)) else {
        return Some(finding);
    };
    Some(finding.fix(format!("Add Aligned {bytes}"), vec![add_aligned(access, mask_index, bytes)]))
}

fn add_aligned(access: Inst, mask_index: usize, bytes: u64) -> Edit {
    let Some(mask) = access.operands().get(mask_index) else {
        return Edit::insert(access.span().end, format!(" Aligned {bytes}"));
    };
    if access.text_of(mask) == "None" {
        return Edit::replace(access.span_of(mask), format!("Aligned {bytes}"));
    }
    // `Aligned` is the lowest flag that takes an operand, so its operand is first after the mask.
    Edit::insert(access.span_of(mask).end, format!("|Aligned {bytes}"))
}

/// The size of the largest scalar in `ty`, which is the least alignment that Vulkan allows.
/// `visited` bounds the work, since a type may hold itself.
fn scalar_alignment(ty: Inst, visited: &mut u32) -> Option<u64> {
    *visited += 1;
    if *visited >= MAX_NESTING {
        return None;
    }
    match ty.op()? {
        Op::TypeInt | Op::TypeFloat => Some(ty.width()?.div_ceil(8)),
        Op::TypePointer | Op::TypeUntypedPointerKHR => Some(8),
        Op::TypeStruct => (0..ty.operands().len())
            .filter_map(|index| scalar_alignment(ty.input(index)?, visited))
            .max(),
        _ => scalar_alignment(ty.member(None).ok()?, visited),
    }
}
