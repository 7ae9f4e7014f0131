use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::Error;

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
    /// The value if it is there. This never waits.
    pub fn peek(&self) -> Option<&T> {
        self.value.get().map(|value| &**value)
    }

    pub fn get_or(&self, compute: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        let _only_one = self.computing.lock().unwrap_or_else(PoisonError::into_inner);
        match self.value.get() {
            Some(known) => Ok(known.clone()),
            None => compute().map(|value| self.value.get_or_init(|| Arc::new(value)).clone()),
        }
    }
}

/// Computed once, from its value for an earlier version of the document if there is one.
#[derive(Debug)]
pub(crate) struct Carried<T> {
    value: OnceLock<Arc<T>>,
    earlier: Mutex<Option<Arc<T>>>,
}

impl<T> Default for Carried<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), earlier: Mutex::new(None) }
    }
}

impl<T> Carried<T> {
    pub fn after(previous: &Self) -> Self {
        let earlier = previous.earlier().clone();
        Self {
            value: OnceLock::new(),
            earlier: Mutex::new(previous.value.get().cloned().or(earlier)),
        }
    }

    pub fn get_or(&self, compute: impl FnOnce(Option<&T>) -> T) -> &T {
        self.value.get().unwrap_or_else(|| {
            let earlier = self.earlier().clone();
            let value = self.value.get_or_init(|| Arc::new(compute(earlier.as_deref())));
            // Otherwise each version would keep the one before it alive.
            *self.earlier() = None;
            value
        })
    }

    fn earlier(&self) -> MutexGuard<'_, Option<Arc<T>>> {
        self.earlier.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
