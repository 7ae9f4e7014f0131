//! The outline of a document, and the search for a name in the workspace.
#![expect(deprecated, reason = "lsp-types makes us fill in the field `deprecated`")]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use spirv_lens_base::Cancel;
use spirv_lens_engine::{Analysis, Document, Engine, Entry, Kind, Language};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind, Url,
};

use crate::abilities::Abilities;
use crate::changes;
use crate::session::{Session, State};
use crate::snapshot::Snapshot;
use crate::text::Positions;

const MOST_SYMBOLS: usize = 500;
/// LLVM's own repository has tens of thousands of `.ll` files, and the user is typing.
const LONGEST_SEARCH: Duration = Duration::from_secs(2);
const LARGEST_FILE_BYTES: u64 = 16 << 20;

pub fn of_document(doc: &Snapshot) -> DocumentSymbolResponse {
    let outline = doc.analysis.outline();
    if doc.editor.nests_symbols {
        let symbols = outline.into_iter().map(|entry| with_children(doc, entry)).collect();
        return DocumentSymbolResponse::Nested(symbols);
    }
    let mut symbols = Vec::new();
    flatten(doc, outline, None, &mut symbols);
    DocumentSymbolResponse::Flat(symbols)
}

fn flatten(
    doc: &Snapshot,
    entries: Vec<Entry>,
    container: Option<&str>,
    symbols: &mut Vec<SymbolInformation>,
) {
    for entry in entries {
        symbols.push(SymbolInformation {
            name: entry.name.clone(),
            kind: symbol_kind(entry.kind, &doc.editor.outline_kinds),
            location: doc.location(entry.span),
            container_name: container.map(str::to_owned),
            tags: None,
            deprecated: None,
        });
        flatten(doc, entry.children, Some(&entry.name), symbols);
    }
}

fn with_children(doc: &Snapshot, entry: Entry) -> DocumentSymbol {
    let children: Vec<_> =
        entry.children.into_iter().map(|each| with_children(doc, each)).collect();
    DocumentSymbol {
        name: entry.name,
        detail: Some(entry.detail),
        kind: symbol_kind(entry.kind, &doc.editor.outline_kinds),
        range: doc.range(entry.span),
        selection_range: doc.range(entry.name_span),
        children: if children.is_empty() { None } else { Some(children) },
        tags: None,
        deprecated: None,
    }
}

pub async fn in_workspace(session: &Session, query: String) -> Result<Vec<SymbolInformation>> {
    changes::finish_opening_all(session);
    let search = Search::new(&session.state(), query);
    let run = move |cancel: &Cancel| search.run(cancel);
    session.background.run("searching the workspace", &Cancel::default(), run).await
}

/// One search of the workspace, with its own copy of what it needs from the session.
struct Search {
    query: String,
    open: Vec<Snapshot>,
    folders: Vec<PathBuf>,
    engine: Arc<Engine>,
    editor: Arc<Abilities>,
    found: Vec<SymbolInformation>,
}

impl Search {
    fn new(state: &State, query: String) -> Self {
        let mut open: Vec<Snapshot> = state.documents.values().cloned().collect();
        open.sort_by(|a, b| a.uri.cmp(&b.uri));
        Self {
            query,
            open,
            folders: state.folders.clone(),
            engine: state.engine.clone(),
            editor: state.abilities.clone(),
            found: Vec::new(),
        }
    }

    /// The open documents come first. For an empty query, no other file is read.
    fn run(mut self, cancel: &Cancel) -> Vec<SymbolInformation> {
        let deadline = Instant::now() + LONGEST_SEARCH;
        for doc in self.open.clone() {
            self.add_matches(&doc.uri, &doc.analysis);
        }
        if self.query.is_empty() {
            return self.found;
        }
        for path in self.folders.clone().iter().flat_map(|folder| paths_in(folder)) {
            if self.room() == 0 || Instant::now() >= deadline || cancel.is_cancelled() {
                break;
            }
            if let Some(document) = self.read_if_promising(&path)
                && let Ok(uri) = Url::from_file_path(&path)
            {
                let analysis = self.engine.analyze_unconfigured(Arc::new(document));
                self.add_matches(&uri, &analysis);
            }
        }
        self.found
    }

    /// How many more symbols the answer can take.
    fn room(&self) -> usize {
        MOST_SYMBOLS - self.found.len()
    }

    fn add_matches(&mut self, uri: &Url, analysis: &Analysis) {
        if self.room() == 0 {
            return;
        }
        let positions = Positions { text: analysis.document().text(), unit: self.editor.unit };
        for entry in analysis.search(&self.query).into_iter().take(self.room()) {
            self.found.push(SymbolInformation {
                name: entry.name,
                kind: symbol_kind(entry.kind, &self.editor.search_kinds),
                location: Location::new(uri.clone(), positions.range(entry.name_span)),
                container_name: None,
                tags: None,
                deprecated: None,
            });
        }
    }

    /// Parsing is the slow part, so a file is parsed only if the query is somewhere in its text.
    fn read_if_promising(&self, path: &Path) -> Option<Document> {
        if Language::of_path(path).is_none() || self.is_open(path) {
            return None;
        }
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() || metadata.len() > LARGEST_FILE_BYTES {
            return None;
        }
        let bytes = std::fs::read(path).ok()?;
        if !String::from_utf8_lossy(&bytes).to_lowercase().contains(&self.query.to_lowercase()) {
            return None;
        }
        let document = Document::read(Some(path), bytes.as_slice()).ok()?;
        // A binary has no lines that an editor could go to.
        if document.is_disassembly() { None } else { Some(document) }
    }

    fn is_open(&self, path: &Path) -> bool {
        self.open.iter().any(|doc| doc.document().path.as_deref() == Some(path))
    }
}

/// All that is in `folder` and below, in order, except what is hidden, ignored or unreadable.
fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).sort_by_file_path(Path::cmp).build();
    walk.flatten().map(ignore::DirEntry::into_path)
}

/// The closest of the kinds that the editor knows. A symbol must have one.
fn symbol_kind(kind: Kind, known: &[SymbolKind]) -> SymbolKind {
    let closest_first: &[SymbolKind] = match kind {
        Kind::Function => &[SymbolKind::FUNCTION],
        Kind::Block => &[SymbolKind::KEY, SymbolKind::FIELD],
        Kind::Constant => &[SymbolKind::CONSTANT],
        Kind::Type => &[SymbolKind::STRUCT, SymbolKind::CLASS],
        Kind::Attributes | Kind::Metadata => &[SymbolKind::PROPERTY],
        _ => &[],
    };
    let mut candidates = closest_first.iter().chain(&[SymbolKind::VARIABLE]).chain(known);
    candidates.find(|each| known.contains(each)).copied().unwrap_or(SymbolKind::VARIABLE)
}
