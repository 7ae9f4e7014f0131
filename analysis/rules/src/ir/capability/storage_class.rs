use spirv_lens_base::{AddressSpace, Span};
use spirv_lens_llvm::Type;

use crate::ir::address_spaces::{OUTPUT, PUSH_CONSTANT, STORAGE_BUFFER, UNIFORM};
use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("capability/storage-class") };

fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let space = ty.address_space()?;
    if exists(check, space) {
        return None;
    }
    let finding = if space.storage_class().is_none() {
        RULE.finding(Claim::Refused, span, format!("the backend has no storage class for {space}"))
    } else if !check.is_shader() {
        let message = format!("{space} exists only in shaders, and this module is a kernel");
        RULE.finding(Claim::Invalid, span, message)
    } else if space == AddressSpace::CROSS_WORKGROUP {
        cross_workgroup_in_shader(span)
    } else {
        RULE.finding(Claim::Invalid, span, format!("Vulkan has no {space}"))
    };
    Some(finding.once_for(space.0))
}

fn cross_workgroup_in_shader(span: Span) -> Finding {
    let message = "addrspace(1) becomes CrossWorkgroup, which Vulkan forbids";
    let why = "a buffer device address needs PhysicalStorageBuffer64 addressing, its capability \
               and `Aligned` accesses: stock LLVM emits none of them, and patched builds do";
    let advice = "otherwise use a `spirv.VulkanBuffer`, addrspace(10) (Private) or addrspace(3) \
                  (Workgroup)";
    RULE.finding(Claim::Invalid, span, message).note(why).note(advice)
}

/// Whether the environment has the storage class of `space`.
pub fn exists(check: &Check, space: AddressSpace) -> bool {
    match space {
        AddressSpace::FUNCTION
        | AddressSpace::CONSTANT
        | AddressSpace::WORKGROUP
        | AddressSpace::INPUT => true,
        AddressSpace::CROSS_WORKGROUP
        | AddressSpace::GENERIC
        | AddressSpace::DEVICE_ONLY
        | AddressSpace::HOST_ONLY
        | AddressSpace::CODE => !check.is_shader(),
        OUTPUT | AddressSpace::PRIVATE | STORAGE_BUFFER | UNIFORM | PUSH_CONSTANT => {
            check.is_shader()
        }
        _ => false,
    }
}
