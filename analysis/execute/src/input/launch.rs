//! How many invocations run, how they are grouped, and on what kind of device.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub groups: [u32; 3],
    /// A size that the module asks for wins over this. None of the three is 0.
    pub group_size: [u32; 3],
    /// From 1 to 128.
    pub subgroup_size: u32,
    /// Whether arithmetic takes and gives a denormal `float` as zero, as most GPUs do.
    pub flushes_denormals: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self { groups: [1; 3], group_size: [1; 3], subgroup_size: 32, flushes_denormals: false }
    }
}

impl Launch {
    pub fn group_invocations(&self) -> u64 {
        product(self.group_size)
    }

    pub fn invocations(&self) -> u64 {
        product(self.groups).saturating_mul(self.group_invocations())
    }
}

fn product(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().fold(1, |product, size| product.saturating_mul(size.into()))
}
