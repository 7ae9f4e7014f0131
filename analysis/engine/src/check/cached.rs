//! Values that are computed when they are first asked for.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::error::Error;

/// Computed once. Whoever asks meanwhile waits for it, and takes over if that run is cancelled.
#[derive(Debug)]
pub(crate) struct Cached<T> {
    value: OnceLock<Arc<T>>,
    computing: Mutex<()>,
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), computing: Mutex::new(()) }
    }
}

impl<T> Cached<T> {
    /// This never waits.
    pub fn is_computed(&self) -> bool {
        self.value.get().is_some()
    }

    /// This never waits.
    pub fn get(&self) -> Option<&T> {
        self.value.get().map(Arc::as_ref)
    }

    pub fn get_or(&self, compute: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        let _only_one = self.computing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = self.value.get() {
            return Ok(known.clone());
        }
        let value = Arc::new(compute()?);
        Ok(self.value.get_or_init(|| value).clone())
    }
}

/// Computed once, from its value for an earlier version of the document if there is one.
#[derive(Debug)]
pub(super) struct Carried<T> {
    value: OnceLock<Arc<T>>,
    earlier: Mutex<Option<Arc<T>>>,
}

impl<T> Default for Carried<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), earlier: Mutex::new(None) }
    }
}

impl<T: Send + Sync + 'static> Carried<T> {
    pub fn after(previous: &Self) -> Self {
        // In this order, one of the two is there even if `previous` is being computed right now.
        let before_previous = previous.earlier().clone();
        let latest = previous.value.get().cloned().or(before_previous);
        Self { value: OnceLock::new(), earlier: Mutex::new(latest) }
    }

    pub fn get_or(&self, compute: impl FnOnce(Option<&T>) -> T) -> &T {
        if let Some(known) = self.value.get() {
            return known;
        }
        let earlier = self.earlier().clone();
        let value = self.value.get_or_init(|| Arc::new(compute(earlier.as_deref())));
        // Otherwise each version would keep the one before it alive.
        *self.earlier() = None;
        // The tree of a long function takes a while to free, and an answer is waiting.
        if let Some(last_owned) = earlier.and_then(Arc::into_inner) {
            rayon::spawn(move || drop(last_owned));
        }
        value
    }

    fn earlier(&self) -> MutexGuard<'_, Option<Arc<T>>> {
        self.earlier.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
