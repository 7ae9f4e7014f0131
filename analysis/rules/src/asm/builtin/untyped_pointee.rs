use spirv_lens_spirv::asm::Inst;

use super::opencl::{Unmangled, opencl_builtin};
use crate::asm::{Context, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("builtin/untyped-pointee") };

const NOTE: &str = "translation back to LLVM takes the pointee from the variable or the access \
                    chain behind an untyped pointer: pass it through an \
                    `OpUntypedAccessChainKHR` with no index";

fn check(context: &Context, call: Inst) -> Option<Finding> {
    if !context.declared.capabilities.contains("UntypedPointersKHR") {
        return None;
    }
    let Err(Unmangled::Pointee(pointer)) = opencl_builtin(call) else { return None };
    let (_, opcode) = call.extended()?;
    let message = format!(
        "nothing tells what {} points to, so `{}` has no mangled name",
        code(call.text_of(pointer)),
        opcode.name
    );
    Some(RULE.finding(Claim::Advice, call, call.span_of(pointer), message).note(NOTE))
}
