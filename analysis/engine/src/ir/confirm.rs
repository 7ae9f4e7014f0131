//! Asks the backend ahead of time, so that hover and inlay hints never have to wait for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use spirv_lens_backend::{Deduced, INSTRUCTIONS_PER_SLICE, instruction_count};
use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_llvm::ItemId;

use super::{Diff, Ir, Place};
use crate::{Analysis, Error};

const MOST_FUNCTIONS: usize = 32;

/// What the backend has made of the whole module, or of one function in a slice.
#[derive(Debug)]
pub(super) struct Confirmed {
    /// `None` for the whole module.
    pub function: Option<ItemId>,
    pub diff: Diff,
    pub deduced: Arc<Deduced>,
}

#[derive(Debug, Default)]
pub(super) struct Confirmations(Mutex<Vec<Arc<Confirmed>>>);

impl Analysis {
    /// Has the backend deduce and map a small module, or the function at `offset` of a large one.
    /// Tells whether there is anything new.
    pub fn confirm(&self, offset: u32, cancel: &Cancel) -> Result<bool, Error> {
        let Ok(ir) = self.ir_at(offset) else { return Ok(false) };
        let function = ir.function(Place::Offset(offset))?.filter(|_| ir.is_large());
        if ir.confirmed(ir.module.item_at(offset)).is_some() || ir.is_large() && function.is_none()
        {
            return Ok(false);
        }
        let (diff, deduced) = match function {
            Some(id) => (
                ir.preview(id, cancel)?,
                Arc::new(ir.backend(cancel)?.preview_types(ir.module, id)?.unwrap_or_default()),
            ),
            None => (ir.diff(None, true, cancel)?, ir.deduced(cancel)?),
        };
        let mut all = ir.state.confirmations.all();
        all.insert(0, Arc::new(Confirmed { function, diff, deduced }));
        all.truncate(MOST_FUNCTIONS);
        Ok(true)
    }

    /// In a large module, the diagnostics with those that a slice shows in the function at
    /// `offset`, if it shows any.
    pub fn preview_diagnostics(
        &self,
        offset: u32,
        cancel: &Cancel,
    ) -> Result<Option<Vec<Diagnostic>>, Error> {
        let Some(ir) = self.ir_at(offset).ok().filter(Ir::is_large) else { return Ok(None) };
        let Some(function) = ir.function(Place::Offset(offset))? else { return Ok(None) };
        let faults = ir.backend(cancel)?.preview_faults(ir.module, function)?;
        Ok((!faults.is_empty()).then(|| self.with_known(ir.finish(ir.provisional(Some(&faults))))))
    }
}

impl Ir<'_> {
    fn is_large(&self) -> bool {
        instruction_count(self.module, self.module.definitions().map(|(id, _)| id))
            > INSTRUCTIONS_PER_SLICE
    }

    pub(super) fn confirmed(&self, item: ItemId) -> Option<Arc<Confirmed>> {
        self.state
            .confirmations
            .all()
            .iter()
            .find(|each| each.function.is_none_or(|function| function == item))
            .cloned()
    }
}

impl Confirmations {
    fn all(&self) -> MutexGuard<'_, Vec<Arc<Confirmed>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
