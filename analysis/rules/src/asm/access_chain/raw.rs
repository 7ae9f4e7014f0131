use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/raw") };

// The operands of `OpRawAccessChainNV`.
const STRIDE: usize = 1;
const INDEX: usize = 2;
const OFFSET: usize = 3;
const ROBUSTNESS: usize = 4;

fn check(_: &Context, chain: Inst) -> Option<Finding> {
    if !chain.is(Op::RawAccessChainNV) {
        return None;
    }
    let result = chain.ty()?;
    if let Some(why) = wrong_result(result) {
        let message =
            format!("a raw chain gives {why}, and the result type is {}", describe(result));
        return Some(RULE.error_on(chain, chain.result_type()?, message));
    }
    let (index, message) = wrong_number(chain).or_else(|| wrong_robustness(chain, result))?;
    Some(RULE.error_on(chain, chain.operands().get(index)?, message))
}

fn wrong_result(result: Inst) -> Option<&'static str> {
    if !result.is(Op::TypePointer) {
        return Some("a pointer");
    }
    if !matches!(result.storage_class()?, "StorageBuffer" | "PhysicalStorageBuffer" | "Uniform") {
        return Some("a pointer into a buffer");
    }
    match result.pointee()?.op()? {
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct => {
            Some("a pointer to a scalar or a vector")
        }
        _ => None,
    }
}

fn wrong_number(chain: Inst) -> Option<(usize, String)> {
    let stride = chain.input(STRIDE)?;
    if !stride.is(Op::Constant) || !stride.ty()?.is(Op::TypeInt) {
        let name = code(stride.name());
        return Some((
            STRIDE,
            format!("the stride is an integer `OpConstant`, and {name} is none"),
        ));
    }
    for (index, role) in [(INDEX, "index"), (OFFSET, "offset")] {
        let ty = chain.input(index)?.ty()?;
        if !ty.is(Op::TypeInt) || ty.width() != Some(32) {
            let message =
                format!("the {role} is an integer of 32 bits, and this is {}", describe(ty));
            return Some((index, message));
        }
    }
    None
}

fn wrong_robustness(chain: Inst, result: Inst) -> Option<(usize, String)> {
    let by_element = chain.has_flag(ROBUSTNESS, "RobustnessPerElementNV");
    let by_component = chain.has_flag(ROBUSTNESS, "RobustnessPerComponentNV");
    let message = if by_element && by_component {
        "bounds are checked for each element or for each component, and not for both"
    } else if by_element && chain.input(STRIDE)?.constant() == Some(0) {
        "with a stride of 0 there are no elements whose bounds could be checked"
    } else if (by_element || by_component) && result.storage_class()? == "PhysicalStorageBuffer" {
        "a PhysicalStorageBuffer pointer has no bounds to check"
    } else {
        return None;
    };
    Some((ROBUSTNESS, message.to_owned()))
}
