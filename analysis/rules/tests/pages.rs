//! The pages, and what the built-in tier makes of their examples. That the tools agree is tested
//! in the workspace's `tests/it/rules.rs`.

#[path = "support/examples.rs"]
mod examples;

use std::path::Path;
use std::sync::Arc;

use spirv_lens_base::{Diagnostic, Severity};
use spirv_lens_engine::{Document, Engine, Options, PAGES, Page};

use self::examples::{Example, examples};

fn built_in_diagnostics(example: &Example) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(example.file_name);
    let document = Document::read(Some(&path), example.text.as_bytes()).unwrap();
    let engine = Engine::new(Options { no_backend: true, ..Options::default() });
    engine.analyze(Arc::new(document)).unwrap().built_in_diagnostics().to_vec()
}

fn line_at(text: &str, offset: u32) -> &str {
    let index = text[..offset as usize].matches('\n').count();
    text.lines().nth(index).unwrap()
}

#[test]
fn each_bad_example_has_its_fault_on_the_marked_lines_and_no_other_error() {
    let mut examples = examples("Bad");
    let needs_the_tools = ["backend/", "miscompile/", "syntax/verifier"];
    examples.retain(|each| !needs_the_tools.iter().any(|code| each.code.starts_with(code)));
    assert!(examples.len() > 45);

    for example in examples {
        let (own, others): (Vec<_>, Vec<_>) =
            built_in_diagnostics(&example).into_iter().partition(|each| each.code == example.code);
        let blamed: Vec<_> = own.iter().map(|own| line_at(example.text, own.span.start)).collect();
        let marked: Vec<_> =
            example.text.lines().filter(|line| line.ends_with("; fault")).collect();
        assert_eq!(blamed, marked, "{}", example.code);
        for other in others {
            assert_ne!(other.severity, Severity::Error, "{}: {other:#?}", example.code);
        }
    }
}

#[test]
fn each_good_example_is_clean() {
    for example in examples("Good") {
        assert_eq!(built_in_diagnostics(&example), [], "{}", example.code);
    }
}

#[test]
fn each_page_is_titled_with_its_code() {
    for page in PAGES {
        assert!(page.text.starts_with(&format!("# {}\n", page.code)), "{}", page.code);
    }
}

#[test]
fn the_docs_list_every_page() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rules.md");
    let list = std::fs::read_to_string(path).unwrap();
    for page in PAGES {
        let Page { code, .. } = page;
        let row = format!("| [`{code}`](../analysis/rules/pages/{code}.md) | {} |", page.summary());
        assert!(list.contains(&row), "docs/rules.md needs this row:\n{row}");
    }
}

/// The `backend` codes are about the tools, and rest on no specification.
#[test]
fn each_page_ends_in_its_references() {
    for page in PAGES.iter().filter(|page| !page.code.starts_with("backend/")) {
        let (_, references) = page.text.split_once("\n## References\n\n").expect(page.code);
        assert!(references.lines().all(|line| line.contains("](https://")), "{}", page.code);
    }
}
