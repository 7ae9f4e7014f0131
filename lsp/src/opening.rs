//! A large document that is being read on another thread, so that it holds up no other.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use spirv_lens_base::Cancel;
use spirv_lens_engine::{Engine, Language};
use tower_lsp::lsp_types::{TextDocumentItem, Url};

use crate::abilities::Abilities;
use crate::snapshot::{Snapshot, language_of, path_of};

/// A smaller one is read within a few milliseconds.
pub const LARGE_BYTES: usize = 1 << 20;

pub struct Opening {
    uri: Url,
    editor: Arc<Abilities>,
    engine: Arc<Engine>,
    /// Until it has been read.
    item: Mutex<Option<Arc<TextDocumentItem>>>,
    snapshot: OnceLock<Snapshot>,
}

impl Opening {
    pub fn new(item: TextDocumentItem, editor: Arc<Abilities>, engine: Arc<Engine>) -> Self {
        let uri = item.uri.clone();
        Self {
            uri,
            editor,
            engine,
            item: Mutex::new(Some(Arc::new(item))),
            snapshot: OnceLock::new(),
        }
    }

    /// Reads the document, or waits for the thread that does.
    pub fn read(&self) -> &Snapshot {
        self.snapshot.get_or_init(|| {
            let item = self.item().expect("the text stays until it has been read");
            let snapshot = Snapshot::open(&item, self.editor.clone(), &self.engine);
            *self.item.lock().unwrap_or_else(PoisonError::into_inner) = None;
            snapshot
        })
    }

    /// What the function on a line of IR is by itself. `None` once the whole has been read.
    pub fn glimpse(&self, line: u32) -> Option<Snapshot> {
        let item = self.item().filter(|item| language_of(item) == Language::Ir)?;
        let analysis = self.engine.glimpse(path_of(&self.uri), &item.text, line).ok()?;
        Some(Snapshot {
            uri: self.uri.clone(),
            version: item.version,
            editor: self.editor.clone(),
            analysis: Arc::new(analysis),
            setup_error: None,
            focus: None,
            stale: Cancel::default(),
        })
    }

    fn item(&self) -> Option<Arc<TextDocumentItem>> {
        self.item.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
