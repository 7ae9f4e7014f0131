//! The outline of a document, and the search for a name in the workspace.
#![expect(deprecated, reason = "lsp-types makes us fill in the field `deprecated`")]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use spirv_lens_base::Cancel;
use spirv_lens_engine::{Document, Engine, Entry, Kind, Language, Unit};
use tower_lsp::lsp_types::{DocumentSymbol, Location, SymbolInformation, SymbolKind, Url};

use crate::session::State;
use crate::snapshot::Snapshot;
use crate::text::Positions;

const MOST_SYMBOLS: usize = 500;
/// LLVM's own repository has tens of thousands of `.ll` files, and the user is typing.
const LONGEST_SEARCH: Duration = Duration::from_secs(2);
const LARGEST_FILE: u64 = 16 << 20;

fn kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Function => SymbolKind::FUNCTION,
        Kind::Block => SymbolKind::KEY,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Type => SymbolKind::STRUCT,
        Kind::Attributes | Kind::Metadata => SymbolKind::PROPERTY,
        _ => SymbolKind::VARIABLE,
    }
}

pub fn of_document(doc: &Snapshot) -> Vec<DocumentSymbol> {
    nested(doc, doc.analysis.outline())
}

fn nested(doc: &Snapshot, entries: Vec<Entry>) -> Vec<DocumentSymbol> {
    let convert = |entry: Entry| DocumentSymbol {
        name: entry.name,
        detail: Some(entry.detail),
        kind: kind(entry.kind),
        range: doc.range(entry.span),
        selection_range: doc.range(entry.name_span),
        children: (!entry.children.is_empty()).then(|| nested(doc, entry.children)),
        tags: None,
        deprecated: None,
    };
    entries.into_iter().map(convert).collect()
}

pub struct Workspace {
    open: Vec<Snapshot>,
    folders: Vec<PathBuf>,
    engine: Arc<Engine>,
    unit: Unit,
}

impl Workspace {
    pub fn of(state: &State) -> Self {
        let mut open: Vec<Snapshot> = state.documents.values().cloned().collect();
        open.sort_by(|a, b| a.uri.cmp(&b.uri));
        Self {
            open,
            folders: state.folders.clone(),
            engine: state.engine.clone(),
            unit: state.abilities.unit(),
        }
    }

    /// The open documents first. Other files are read only for a query, and parsed only if they
    /// contain it.
    pub fn search(&self, query: &str, cancel: &Cancel) -> Vec<SymbolInformation> {
        let (started, lowercase) = (Instant::now(), query.to_lowercase());
        let walks = self.folders.iter().filter(|_| !query.is_empty()).flat_map(|folder| {
            ignore::WalkBuilder::new(folder).sort_by_file_path(Path::cmp).build().flatten()
        });
        let paths = walks
            .take_while(|_| started.elapsed() < LONGEST_SEARCH && !cancel.is_cancelled())
            .map(ignore::DirEntry::into_path);
        let in_files =
            paths.filter_map(|path| self.read(&path, &lowercase)).map(|(uri, document)| {
                (uri, Arc::new(self.engine.analyze_unconfigured(Arc::new(document))))
            });
        let all =
            self.open.iter().map(|doc| (doc.uri.clone(), doc.analysis.clone())).chain(in_files);
        let symbols = all.flat_map(|(uri, analysis)| {
            analysis.search(query).into_iter().map(move |entry| {
                let location = Location::new(
                    uri.clone(),
                    Positions { text: analysis.document().text(), unit: self.unit }
                        .range(entry.name_span),
                );
                SymbolInformation {
                    name: entry.name,
                    kind: kind(entry.kind),
                    location,
                    container_name: None,
                    tags: None,
                    deprecated: None,
                }
            })
        });
        symbols.take(MOST_SYMBOLS).collect()
    }

    fn read(&self, path: &Path, wanted: &str) -> Option<(Url, Document)> {
        Language::of_path(path)
            .filter(|_| self.open.iter().all(|doc| doc.document().path.as_deref() != Some(path)))?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= LARGEST_FILE)?;
        let bytes = std::fs::read(path)
            .ok()
            .filter(|bytes| String::from_utf8_lossy(bytes).to_lowercase().contains(wanted))?;
        let document = Document::read(Some(path), &bytes[..])
            .ok()
            .filter(|document| !document.is_disassembly())?;
        Some((Url::from_file_path(path).ok()?, document))
    }
}
