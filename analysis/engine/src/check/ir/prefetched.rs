//! What the backend has been asked ahead of time, for hover and hints, which cannot wait for it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use spirv_lens_backend::{Deduced, Origin};
use spirv_lens_llvm::ItemId;

const MOST_FUNCTIONS: usize = 32;

/// What the backend has made of the whole module, or of one function in a slice.
#[derive(Debug)]
pub(crate) struct Prefetched {
    /// `None` for the whole module.
    pub function: Option<ItemId>,
    pub spirv: Vec<Became>,
    pub deduced: Arc<Deduced>,
}

/// A line of IR has become this instruction, perhaps among others.
#[derive(Debug)]
pub(crate) struct Became {
    pub line: u32,
    pub origin: Origin,
    /// With names for its ids.
    pub instruction: String,
}

/// The latest first.
#[derive(Debug, Default)]
pub(crate) struct PrefetchStore(Mutex<Vec<Arc<Prefetched>>>);

impl PrefetchStore {
    pub fn covering(&self, item: ItemId) -> Option<Arc<Prefetched>> {
        let all = self.all();
        all.iter().find(|each| each.function.is_none_or(|function| function == item)).cloned()
    }

    pub fn add(&self, prefetched: Prefetched) {
        let mut all = self.all();
        all.insert(0, Arc::new(prefetched));
        all.truncate(MOST_FUNCTIONS);
    }

    fn all(&self) -> MutexGuard<'_, Vec<Arc<Prefetched>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
