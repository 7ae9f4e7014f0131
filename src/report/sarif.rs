//! Diagnostics as a SARIF 2.1.0 log.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use spirv_lens_engine::Page;
use spirv_lens_engine::json::{Diagnostic, Fix, Range};
use url::Url;

pub fn log(diagnostics: &[Diagnostic]) -> Value {
    let codes: BTreeSet<&str> = diagnostics.iter().map(|each| each.code).collect();
    let rule = |page: &Page| json!({"id": page.code, "shortDescription": {"text": page.summary()}, "help": {"text": page.text, "markdown": page.text}});
    let rules: Vec<Value> = codes.into_iter().filter_map(Page::find).map(rule).collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "spirv-lens", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn result(diagnostic: &Diagnostic) -> Value {
    let place = |range: &Range| json!({"artifactLocation": artifact(&diagnostic.file), "region": region(range)});
    let related =
        diagnostic.related.iter().enumerate().map(
            |(id, each)| json!({"id": id, "physicalLocation": place(&each.range), "message": message(&each.message)}),
        );
    let text: Vec<&str> =
        [&diagnostic.message].into_iter().chain(&diagnostic.notes).map(String::as_str).collect();
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": message(&text.join("\n")),
        "locations": [{"physicalLocation": place(&diagnostic.range)}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "fixes": diagnostic.fixes.iter().filter(|each| !each.edits.is_empty()).map(|each| fix(each, &diagnostic.file)).collect::<Vec<_>>(),
        "properties": {"source": diagnostic.source, "silent": diagnostic.silent},
    })
}

fn fix(fix: &Fix, file: &str) -> Value {
    let changes = fix.edits.chunk_by(|a, b| a.file == b.file).map(|edits| {
        let replacements = edits.iter().map(|edit| json!({"deletedRegion": region(&edit.range), "insertedContent": {"text": edit.text}}));
        json!({"artifactLocation": artifact(edits[0].file.as_deref().unwrap_or(file)), "replacements": replacements.collect::<Vec<_>>()})
    });
    json!({"description": message(&fix.title), "artifactChanges": changes.collect::<Vec<_>>()})
}

/// In SARIF's plain text, brackets before a parenthesis make a link, and a number in braces is a
/// placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

fn region(range: &Range) -> Value {
    json!({"startLine": range.line, "startColumn": range.column, "endLine": range.end_line, "endColumn": range.end_column})
}

/// Relative to the working folder where the file is inside it, which is what code scanning needs.
fn artifact(file: &str) -> Value {
    let address = std::path::absolute(Path::new(file))
        .ok()
        .and_then(|path| Url::from_file_path(path).ok())
        .map(String::from)
        .unwrap_or_default();
    let here =
        std::env::current_dir().ok().and_then(|folder| Url::from_directory_path(folder).ok());
    json!({"uri": here.and_then(|here| address.strip_prefix(here.as_str())).map_or(address.clone(), |relative| relative.replace(':', "%3A"))})
}
