use spirv_lens_llvm::Opcode;
use spirv_lens_spirv::{Instruction, Op};

use crate::ir::Output;
use crate::ir::capability::integer_width::widened;

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { operation: Some(check), holds_in: Some(holds_in), ..Rule::new("memory/widened-store") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, ty) = at.access().filter(|_| at.opcode == Opcode::Store)?;
    let bits = ty.integer_bits().filter(|&bits| bits < 64)?;
    let (meant, written) = (bits.div_ceil(8), widened(check, bits)? / 8);
    // A variable, a member or an element of this very type is padded to the wider size.
    let is_allocated = pointer.global().is_some()
        || pointer
            .operation(check.function)
            .is_some_and(|source| matches!(source.opcode, Opcode::Alloca | Opcode::GetElementPtr));
    if meant == written || is_allocated && check.pointee(pointer).as_ref() == Some(ty) {
        return None;
    }
    let message = format!(
        "this store of {} writes {written} bytes and not {meant}, which overwrites what follows",
        code(ty)
    );
    let note = "the backend widens the type, since core SPIR-V has only integers of 8, 16, 32 and 64 bits: store it in pieces of those";
    Some(RULE.finding(Claim::Silent, at.span, message).note(note))
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let meant = output
        .instruction_of(finding)
        .and_then(|(_, _, store)| store.operation.access()?.1.integer_bits());
    let width = |store: &Instruction| {
        output.binary.type_of(store.id(1).filter(|_| store.is(Op::Store))?)?.integer(0)
    };
    let mut written =
        finding.site.into_iter().flat_map(|site| output.made_from(site)).filter_map(width);
    written.any(|written| meant.is_some_and(|meant| written.div_ceil(8) > meant.div_ceil(8).into()))
}
