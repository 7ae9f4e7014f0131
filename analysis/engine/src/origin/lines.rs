//! The source line of each line of a document, for a pane that shows the source beside it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Origins, SourceFile};
use crate::document::Document;

#[derive(Debug, Default)]
pub struct LineOrigins {
    /// Those whose text is at hand. The file that the user has opened comes first.
    pub files: Vec<Arc<SourceFile>>,
    /// A sentence for each file that is missing or may have changed.
    pub caveats: Vec<String>,
    by_line: BTreeMap<u32, SourceLine>,
    by_source: BTreeMap<SourceLine, Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    /// An index into [`LineOrigins::files`].
    pub file: usize,
    pub line: u32,
}

impl LineOrigins {
    pub fn new(document: &Document, lines: impl IntoIterator<Item = u32>) -> Self {
        let mut all = Self::default();
        all.files.extend(SourceFile::opened(document).map(Arc::new));
        let mut origins = Origins::new(document);
        for line in lines {
            let Some(origin) = origins.at(document.text().indented_start(line)) else { continue };
            for caveat in origin.caveats() {
                if !all.caveats.contains(&caveat) {
                    all.caveats.push(caveat);
                }
            }
            if let Some(place) = origin.place_to_show() {
                let source = SourceLine { file: all.index_of(&place.file), line: place.line };
                all.by_line.insert(line, source);
                all.by_source.entry(source).or_default().push(line);
            }
        }
        all
    }

    fn index_of(&mut self, file: &Arc<SourceFile>) -> usize {
        self.files.iter().position(|known| known.path == file.path).unwrap_or_else(|| {
            self.files.push(file.clone());
            self.files.len() - 1
        })
    }

    /// Where a line of the document comes from.
    pub fn of(&self, line: u32) -> Option<SourceLine> {
        self.by_line.get(&line).copied()
    }

    /// The same for the last line at or before it that has an origin, or else the first that has.
    pub fn near(&self, line: u32) -> Option<SourceLine> {
        let before = self.by_line.range(..=line).next_back();
        before.or(self.by_line.first_key_value()).map(|(_, source)| *source)
    }

    /// The lines of the document that come from a source line.
    pub fn lines_from(&self, source: SourceLine) -> &[u32] {
        self.by_source.get(&source).map_or(&[], Vec::as_slice)
    }

    /// Where a source line is among the origins of a later version. `None` if its file is gone.
    pub fn follow(&self, source: SourceLine, later: &Self) -> Option<SourceLine> {
        let old = &self.files[source.file];
        let file = later.files.iter().position(|new| new.path == old.path)?;
        Some(SourceLine {
            file,
            line: old.text()?.follow_line(source.line, later.files[file].text()?),
        })
    }

    pub fn text(&self, source: SourceLine) -> Cow<'_, str> {
        self.files[source.file].text().map(|text| text.line_text(source.line)).unwrap_or_default()
    }

    /// The line's number, after the name of its file if that is not the first.
    pub fn label(&self, source: SourceLine) -> String {
        if source.file == 0 {
            return source.line.to_string();
        }
        let name = self.files[source.file].path.file_name().unwrap_or_default();
        format!("{}:{}", name.display(), source.line)
    }
}
