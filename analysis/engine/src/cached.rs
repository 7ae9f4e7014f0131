use std::sync::{Arc, Mutex, OnceLock, PoisonError};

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
