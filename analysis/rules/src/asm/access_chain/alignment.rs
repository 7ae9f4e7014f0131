use spirv_lens_base::{Edit, MAX_NESTING};
use spirv_lens_spirv::asm::{Inst, Operand};
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/alignment") };

fn check(context: &Context, access: Inst) -> Option<Finding> {
    // How many of the first operands are pointers, and where the memory operands start.
    let (pointers, mask_index) = match access.op()? {
        Op::Load => (1, 1),
        Op::Store => (1, 2),
        Op::CopyMemory => (2, 2),
        Op::CopyMemorySized => (2, 3),
        _ => return None,
    };
    let mut physical = None;
    if context.declared.addressing == Some("PhysicalStorageBuffer64") {
        let class = |pointer: &Operand| access.resolve(pointer)?.ty()?.storage_class();
        let mut pointers = access.operands().iter().take(pointers);
        physical = pointers.find(|pointer| class(pointer) == Some("PhysicalStorageBuffer"));
    }
    let needed = physical.and_then(|pointer| {
        let pointee = access.resolve(pointer)?.ty()?.pointee();
        let stored = || access.input(1).filter(|_| access.is(Op::Store))?.ty();
        scalar_alignment(pointee.or(access.ty()).or_else(stored)?, &mut 0)
    });
    if access.has_flag(mask_index, "Aligned") {
        return check_stated(access, mask_index + 1, needed);
    }

    let pointer = physical?;
    let message = format!(
        "{} is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand",
        code(access.text_of(pointer))
    );
    let finding = RULE.error_on(access, pointer, message);
    let Some(bytes) = needed else { return Some(finding) };
    Some(finding.fix(format!("Add Aligned {bytes}"), vec![add_aligned(access, mask_index, bytes)]))
}

/// `index` is that of the number after `Aligned`.
fn check_stated(access: Inst, index: usize, needed: Option<u64>) -> Option<Finding> {
    let (operand, stated) = (access.operands().get(index)?, access.integer(index)?);
    let change = |bytes: u64| vec![Edit::replace(access.span_of(operand), bytes.to_string())];
    if !stated.is_power_of_two() {
        let finding = RULE.error_on(
            access,
            operand,
            format!("an alignment is a power of two, and {stated} is none"),
        );
        if stated == 0 {
            return Some(finding);
        }
        // What is aligned to 12 is aligned to 4.
        let implied = 1 << stated.trailing_zeros();
        return Some(finding.fix(format!("Change to Aligned {implied}"), change(implied)));
    }
    let needed = needed.filter(|&needed| stated < needed)?;
    let message = format!(
        "this access is aligned to {stated}, but through a PhysicalStorageBuffer pointer its \
         largest scalar needs {needed}"
    );
    Some(
        RULE.error_on(access, operand, message)
            .guess(format!("Change to Aligned {needed}"), change(needed)),
    )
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
