use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::view::SyncScope;
use spirv_lens_llvm::{Opcode, Ordering};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("memory/semantics") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_for_vulkan() {
        return None;
    }
    let (message, note) = match at.opcode {
        Opcode::AtomicRmw | Opcode::Fence => atomic_fault(at)?,
        Opcode::Call if at.calls("llvm.spv.group.memory.barrier.with.group.sync") => (
            "the backend makes this barrier SequentiallyConsistent, which Vulkan does not have"
                .to_owned(),
            "the IR is right, and LLVM 22 has no other barrier for a shader: use LLVM 23 or later",
        ),
        _ => return None,
    };
    Some(RULE.finding(Claim::Invalid, at.span, message).note(note))
}

fn atomic_fault(at: &At) -> Option<(String, &'static str)> {
    let atomicity = at.view.atomicity()?;
    let space = at.access().and_then(|(pointer, _)| pointer.ty.address_space());
    if let Some(space @ (AddressSpace::FUNCTION | AddressSpace::PRIVATE)) = space {
        let message = format!("Vulkan has no atomics in {space}");
        return Some((message, "no other invocation sees that memory: load, compute and store"));
    }
    if atomicity.scope == SyncScope::System {
        let message =
            "with no `syncscope` this gets the scope CrossDevice, which Vulkan does not have";
        return Some((
            message.to_owned(),
            "add `syncscope(\"device\")` or `syncscope(\"workgroup\")`",
        ));
    }
    let note = match at.opcode {
        Opcode::Fence => "a fence has no weaker ordering: remove it if no access depends on it",
        _ => "use `monotonic` if no other access depends on the order",
    };
    match atomicity.ordering {
        Ordering::Unordered | Ordering::Monotonic => None,
        Ordering::SequentiallyConsistent => {
            Some(("Vulkan has no `seq_cst` ordering".to_owned(), note))
        }
        ordering => {
            let message = format!(
                "the backend does not say which memory `{}` orders, and Vulkan requires that",
                ordering.keyword()
            );
            Some((message, note))
        }
    }
}
