//! The scopes and the memory semantics that Vulkan allows for barriers and atomics.

// Scopes.
pub(crate) const CROSS_DEVICE: u64 = 0;
pub(crate) const DEVICE: u64 = 1;
pub(crate) const QUEUE_FAMILY: u64 = 5;

// The bits of memory semantics.
const ACQUIRE: u64 = 0x2;
const RELEASE: u64 = 0x4;
const ACQUIRE_RELEASE: u64 = 0x8;
const SEQUENTIALLY_CONSISTENT: u64 = 0x10;
const ORDERS: u64 = ACQUIRE | RELEASE | ACQUIRE_RELEASE | SEQUENTIALLY_CONSISTENT;
/// UniformMemory, WorkgroupMemory, ImageMemory and OutputMemory.
const VULKAN_MEMORIES: u64 = 0x40 | 0x100 | 0x800 | 0x1000;
/// OutputMemory, MakeAvailable, MakeVisible and Volatile.
pub(crate) const OF_THE_VULKAN_MEMORY_MODEL: u64 = 0xF000;

/// What the instruction does, as far as it limits the order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Load,
    Store,
    MemoryBarrier,
    Other,
}

/// What is wrong with these semantics, to follow "the semantics 8".
pub(crate) fn fault(bits: u64, access: Access, is_vulkan: bool) -> Option<&'static str> {
    let (order, memories) = (bits & ORDERS, bits & VULKAN_MEMORIES);
    if order.count_ones() > 1 {
        return Some("have more than one memory order");
    }
    if access == Access::Load && order & (RELEASE | ACQUIRE_RELEASE) != 0 {
        return Some("release, which a load cannot");
    }
    if access == Access::Store && order & (ACQUIRE | ACQUIRE_RELEASE) != 0 {
        return Some("acquire, which a store cannot");
    }
    if !is_vulkan {
        return None;
    }
    match (order, memories) {
        (SEQUENTIALLY_CONSISTENT, _) => {
            Some("are SequentiallyConsistent, which Vulkan lacks: use AcquireRelease (8)")
        }
        (0, _) if access == Access::MemoryBarrier => {
            Some("have no memory order, which Vulkan requires of a memory barrier")
        }
        (1.., 0) => Some(
            "have a memory order but name no memory: add UniformMemory (64), WorkgroupMemory \
             (256) or ImageMemory (2048)",
        ),
        (0, 1..) => Some("name a memory but have no memory order: add AcquireRelease (8)"),
        _ => None,
    }
}
