//! The lists that the user can choose from.

use std::path::{Path, PathBuf};

use ratatui::text::Line;
use spirv_lens_base::{abbreviate, counted};
use spirv_lens_engine::replay::Replay;
use spirv_lens_engine::{Language, Options, SourceLanguage, Tool};
use unicode_width::UnicodeWidthStr;

use crate::jobs::FileVerdict;
use crate::model::{Choice, File, Item, List, Model, Place};
use crate::text::{labelled, prose, span};
use crate::theme::{self, BOLD, DIM, GOOD, PLAIN, VALUE, WARNING};

/// The verdicts of the files line up, unless a name is longer than this.
const WIDEST_NAME: usize = 48;

const TRIPLES: [&str; 7] = [
    "spirv64",
    "spirv32",
    "spirv64v1.0",
    "spirv64v1.6",
    "spirv1.6-unknown-vulkan1.3-compute",
    "spirv1.5-unknown-vulkan1.2-compute",
    "spirv1.6-unknown-vulkan1.3-pixel",
];

pub fn problems(file: &File) -> List {
    let mut items = Vec::new();
    for diagnostic in file.all_diagnostics() {
        let mark = format!("{} ", theme::severity_mark(diagnostic.severity));
        let style = theme::severity_style(diagnostic.severity);
        let label = labelled(&mark, style, prose(&diagnostic.message));
        items.push(line_item(file, diagnostic.span.start, label));
    }
    List::new("Problems", items)
}

pub fn functions(file: &File) -> List {
    let mut items = Vec::new();
    for function in file.functions() {
        let signature = span(&format!("  {}", function.detail), DIM);
        let label = labelled(&function.name, PLAIN, signature.into());
        items.push(line_item(file, function.name_span.start, label));
    }
    List::new("Functions", items)
}

/// An item that shows a line's number and goes to that line.
fn line_item(file: &File, offset: u32, label: Line<'static>) -> Item {
    let shown = file.analysis.document().shown_line(offset);
    let choice = Choice::Place(Place::Line(file.text().line(offset)));
    Item { label: labelled(&format!("{shown:>5}  "), DIM, label), choice }
}

/// The files of the folder that was opened, or else those beside the open file.
pub fn paths(model: &Model) -> Vec<PathBuf> {
    let mut paths = model.files.clone();
    if paths.is_empty() {
        paths = model.path().and_then(modules_beside).unwrap_or_default();
    }
    paths.sort();
    paths
}

pub fn files(model: &Model, paths: &[PathBuf]) -> List {
    let name_of = |path: &Path| match model.files.is_empty() {
        true => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        false => path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned(),
    };
    let width = paths.iter().map(|path| name_of(path).width()).max().unwrap_or(0).min(WIDEST_NAME);
    let mut items = Vec::new();
    for path in paths {
        let name = Line::from(span(&format!("{:width$}  ", name_of(path)), PLAIN));
        let label = with_verdict(&name, model.verdicts.get(path));
        items.push(Item { label, choice: Choice::File(path.clone()) });
    }
    List::new("Files", items)
}

/// A file's label, of which the first span is its name, with another verdict.
pub fn with_verdict(label: &Line, verdict: Option<&FileVerdict>) -> Line<'static> {
    let verdict = match verdict {
        None => span("…", DIM).into(),
        Some(FileVerdict::Valid) => span("✓ valid", GOOD).into(),
        Some(FileVerdict::NoErrorFound) => span("no error found", DIM).into(),
        Some(FileVerdict::NotChecked(cause)) => labelled("not checked: ", WARNING, prose(cause)),
        Some(FileVerdict::Problems { severity, count, first }) => {
            let mark = theme::severity_mark(*severity);
            let text = format!("{mark} {}  ", counted(*count, severity.name()));
            labelled(&text, theme::severity_style(*severity), prose(first).style(DIM))
        }
    };
    labelled(&label.spans[0].content, PLAIN, verdict)
}

/// What the function is run on.
pub fn parameters(replay: &Replay) -> List {
    let width = replay.parameters.iter().map(|each| each.name.width()).max().unwrap_or(0);
    let mut items = Vec::new();
    for parameter in &replay.parameters {
        let (name, values) = (parameter.name.clone(), parameter.values.clone());
        let label = Line::from(vec![
            span(&format!("{name:width$}  "), BOLD),
            span(&format!("{:16}  ", abbreviate(&parameter.type_name, 16)), DIM),
            span(&values, VALUE),
        ]);
        items.push(Item { label, choice: Choice::Input { name, values } });
    }
    List::new("Input: choose one to change it", items)
}

pub fn buffers(replay: &Replay) -> List {
    let mut items = Vec::new();
    for (_, name) in replay.buffers() {
        let choice = Choice::Watch(Some(name.to_owned()));
        items.push(Item { label: span(name, PLAIN).into(), choice });
    }
    items.push(Item { label: span("none", DIM).into(), choice: Choice::Watch(None) });
    List::new("Watch", items)
}

/// The modules in the same folder, and beside a source file the other source files too.
fn modules_beside(file: &Path) -> Option<Vec<PathBuf>> {
    let file = std::path::absolute(file).ok()?;
    let entries = std::fs::read_dir(file.parent()?).ok()?;
    let paths = entries.flatten().map(|entry| entry.path());
    let takes_sources = SourceLanguage::of_path(&file).is_some();
    let is_wanted = |path: &PathBuf| {
        Language::of_path(path).is_some()
            || (takes_sources && SourceLanguage::of_path(path).is_some())
    };
    Some(paths.filter(is_wanted).collect())
}

/// Each item is the `current` options with another backend.
pub fn backends(tools: Vec<Tool>, current: &Options) -> List {
    let mut items = Vec::new();
    for tool in tools {
        let name = format!("{:20}", tool.to_string());
        let label = labelled(&name, PLAIN, span(&tool.path.to_string_lossy(), DIM).into());
        let options = Options { backend: Some(tool.path), no_backend: false, ..current.clone() };
        items.push(Item { label, choice: Choice::Options(Box::new(options)) });
    }
    List::new("Backend", items)
}

/// Each item but the last is the `current` options with another triple.
pub fn triples(current: &Options) -> List {
    let item = |label: &'static str, triple| {
        let mut options = Box::new(current.clone());
        options.target.triple = triple;
        Item { label: label.into(), choice: Choice::Options(options) }
    };
    let mut items = vec![item("as the file says", None)];
    for triple in TRIPLES {
        items.push(item(triple, triple.parse().ok()));
    }
    items.push(Item { label: "another…".into(), choice: Choice::OtherTriple });
    List::new("Triple", items)
}
