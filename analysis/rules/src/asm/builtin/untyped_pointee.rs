use spirv_lens_spirv::asm::Inst;

use super::opencl::{Unmangled, opencl_builtin};
use crate::asm::{Context, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("builtin/untyped-pointee") };

fn check(context: &Context, call: Inst) -> Option<Finding> {
    let untyped =
        Some(call).filter(|_| context.declared.capabilities.contains("UntypedPointersKHR"))?;
    let Err(Unmangled::Pointee(pointer)) = opencl_builtin(untyped) else { return None };
    let message = format!(
        "nothing tells what {} points to, so `{}` has no mangled name",
        code(call.text_of(pointer)),
        call.extended()?.1.name
    );
    let note = "translation back to LLVM takes the pointee from the variable or the access chain behind an untyped pointer: pass it through an `OpUntypedAccessChainKHR` with no index";
    Some(RULE.finding(Claim::Advice, call, call.span_of(pointer), message).note(note))
}
