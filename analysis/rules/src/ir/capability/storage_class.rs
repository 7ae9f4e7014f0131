use spirv_lens_base::{AddressSpace, Span};
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("capability/storage-class") };

/// Whether the environment has the storage class of `space`.
pub fn exists(check: &Check, space: AddressSpace) -> bool {
    if check.is_shader() {
        matches!(space.0, 0 | 2 | 3 | 7 | 8 | 10..=13)
    } else {
        matches!(space.0, 0..=7 | 9)
    }
}

fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let space = ty.address_space().filter(|&space| !exists(check, space))?;
    let finding = match (space.storage_class(), check.is_shader()) {
        (None, _) => RULE.finding(Claim::Refused, span, format!("the backend has no storage class for {space}")),
        (_, false) => RULE.finding(Claim::Invalid, span, format!("{space} exists only in shaders, and this module is a kernel")),
        (_, true) if space == AddressSpace::CROSS_WORKGROUP => {
            RULE.finding(Claim::Invalid, span, "addrspace(1) becomes CrossWorkgroup, which Vulkan forbids")
                .note("a buffer device address needs PhysicalStorageBuffer64 addressing, its capability and `Aligned` accesses: stock LLVM emits none of them, and patched builds do")
                .note("otherwise use a `spirv.VulkanBuffer`, addrspace(10) (Private) or addrspace(3) (Workgroup)")
        }
        (_, true) => RULE.finding(Claim::Invalid, span, format!("Vulkan has no {space}")),
    };
    Some(finding.once_for(space.0))
}
