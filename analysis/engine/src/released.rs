//! Earlier names, which programs may rely on.

use spirv_lens_base::Cancel;

use crate::analysis::Analysis;
use crate::error::Error;

impl Analysis {
    /// Has the backend deduce and map a small module, or the function at `offset` of a large one.
    /// Tells whether there is anything new.
    pub fn confirm(&self, offset: u32, cancel: &Cancel) -> Result<bool, Error> {
        self.prefetch(offset, cancel)
    }

    /// Whether the tools have had their say on this version.
    pub fn is_settled(&self) -> bool {
        self.has_verdict()
    }
}
