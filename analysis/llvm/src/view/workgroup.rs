//! The size of the workgroup that an entry point asks for.

use super::item::ItemView;
use crate::Function;

impl ItemView<'_> {
    /// The number of threads in each dimension, from a shader's `"hlsl.numthreads"="8,4,1"` or a
    /// kernel's `!reqd_work_group_size`. A dimension that is left out is 1.
    pub fn workgroup_size(self) -> Option<[u32; 3]> {
        let function = self.item.function()?;
        let written = match self.module.text_attribute(function, "hlsl.numthreads") {
            Some(text) => thread_counts(text)?,
            None => self.required_work_group_size(function)?,
        };
        match written[..] {
            [x] => Some([x, 1, 1]),
            [x, y] => Some([x, y, 1]),
            [x, y, z] => Some([x, y, z]),
            _ => None,
        }
    }

    fn required_work_group_size(self, function: &Function) -> Option<Vec<u32>> {
        let node = self.attached(&function.attachments, "reqd_work_group_size")?;
        let mut sizes = Vec::new();
        for integer in self.integers(&node)? {
            sizes.push(integer.unsigned()?.try_into().ok()?);
        }
        Some(sizes)
    }
}

fn thread_counts(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(|count| count.trim().parse().ok()).collect()
}
