//! Compiles one function with only its surroundings, which costs the same in a module of any size.

use std::sync::Arc;

use spirv_lens_llvm::{ItemId, Module};
use spirv_lens_spirv::Binary;

use crate::backend::Backend;
use crate::error::Error;
use crate::fault::Fault;
use crate::map::SourceMap;
use crate::parallel;
use crate::rewrite::{Derived, slice};
use crate::surroundings::surroundings;

impl Backend {
    /// What `function` becomes in a slice, if that compiles.
    pub fn preview(
        &self,
        module: &Module,
        function: ItemId,
    ) -> Result<Option<(Arc<Binary>, SourceMap)>, Error> {
        let kept = surroundings(module, function);
        let (built, traces) =
            parallel::both(|| self.build(&slice(module, &kept).text), || self.trace(module, &kept));
        let Some(bytes) = built? else { return Ok(None) };
        let Ok(output) = Binary::decode(&bytes) else { return Ok(None) };
        let map = SourceMap::new(module, &output, traces?);
        Ok(Some((Arc::new(output), map)))
    }

    /// The faults that a slice shows inside `function`. Those outside it may be the effect of
    /// slicing, and are dropped.
    pub fn preview_faults(&self, module: &Module, function: ItemId) -> Result<Vec<Fault>, Error> {
        let kept = surroundings(module, function);
        let sliced = Derived::original(module).then(slice(module, &kept));
        let mut faults = self.check_derived(module, &sliced, |_| {})?.faults;
        let function_span = module.absolute(function, module[function].span);
        faults.retain(|fault| function_span.covers(fault.diagnostic.span) && !fault.is_tolerated());
        Ok(faults)
    }
}
