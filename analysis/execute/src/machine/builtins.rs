//! The numbers that tell an invocation where it is.

use super::Machine;
use super::thread::Thread;
use crate::code::Builtin;

impl Machine<'_> {
    pub(super) fn builtin(&self, builtin: Builtin, dimension: u64, thread: &Thread) -> u64 {
        let size = self.launch.group_size.map(u64::from);
        let groups = self.launch.groups.map(u64::from);
        let index = u64::from(thread.index);
        let local = [index % size[0], index / size[0] % size[1], index / size[0] / size[1]];
        let global: [u64; 3] =
            std::array::from_fn(|axis| u64::from(thread.group[axis]) * size[axis] + local[axis]);
        let global_size: [u64; 3] = std::array::from_fn(|axis| groups[axis] * size[axis]);
        // Past the last dimension, OpenCL has ids of 0 and sizes of 1.
        let id = |ids: [u64; 3]| ids.get(dimension as usize).copied().unwrap_or(0);
        let extent = |sizes: [u64; 3]| sizes.get(dimension as usize).copied().unwrap_or(1);
        let invocations = self.launch.group_invocations();
        let subgroup_size = u64::from(self.launch.subgroup_size);
        match builtin {
            Builtin::GlobalId => id(global),
            Builtin::LocalId => id(local),
            Builtin::GroupId => id(thread.group.map(u64::from)),
            Builtin::GlobalSize => extent(global_size),
            Builtin::GroupSize => extent(size),
            Builtin::GroupCount => extent(groups),
            Builtin::GlobalOffset => 0,
            Builtin::GlobalIndex => global[2]
                .wrapping_mul(global_size[1])
                .wrapping_add(global[1])
                .wrapping_mul(global_size[0])
                .wrapping_add(global[0]),
            Builtin::LocalIndex => index,
            Builtin::Dimensions => {
                global_size.iter().rposition(|&size| size > 1).unwrap_or(0) as u64 + 1
            }
            Builtin::SubgroupId => index / subgroup_size,
            Builtin::SubgroupCount => invocations.div_ceil(subgroup_size),
            Builtin::SubgroupSize if !self.program.is_shader => {
                (invocations - index / subgroup_size * subgroup_size).min(subgroup_size)
            }
            Builtin::SubgroupSize | Builtin::SubgroupMaxSize => subgroup_size,
            Builtin::LaneIndex => index % subgroup_size,
        }
    }
}
