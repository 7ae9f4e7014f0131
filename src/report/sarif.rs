//! Diagnostics as a SARIF 2.1.0 log.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use spirv_lens_engine::Page;
use spirv_lens_engine::json::{Edit, Fix, Range, Traced};
use url::Url;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn log(diagnostics: &[Traced]) -> Value {
    let codes: BTreeSet<&str> = diagnostics.iter().map(|each| each.diagnostic.code).collect();
    let rules: Vec<Value> = codes.into_iter().filter_map(Page::find).map(rule).collect();
    let results: Vec<Value> = diagnostics.iter().map(result).collect();
    let driver =
        json!({"name": "spirv-lens", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn rule(page: &Page) -> Value {
    json!({
        "id": page.code,
        "shortDescription": {"text": page.summary()},
        "help": {"text": page.text, "markdown": page.text},
    })
}

fn result(traced: &Traced) -> Value {
    let diagnostic = &traced.diagnostic;
    let mut text = diagnostic.message.clone();
    for note in &diagnostic.notes {
        text.push('\n');
        text.push_str(note);
    }
    let with_edits = diagnostic.fixes.iter().filter(|each| !each.edits.is_empty());
    let fixes: Vec<Value> = with_edits.map(|each| fix(each, &diagnostic.file)).collect();
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": message(&text),
        "locations": [{"physicalLocation": location(&diagnostic.file, &diagnostic.range)}],
        "relatedLocations": related_locations(traced),
        "fixes": fixes,
        "properties": {"source": diagnostic.source, "silent": diagnostic.silent},
    })
}

fn related_locations(Traced { diagnostic, elsewhere, .. }: &Traced) -> Vec<Value> {
    let own = diagnostic.related.iter().map(|it| (&diagnostic.file, &it.range, &it.message));
    let in_source = elsewhere.iter().map(|it| (&it.file, &it.range, &it.message));
    let mut locations = Vec::new();
    for (id, (file, range, text)) in own.chain(in_source).enumerate() {
        let place = location(file, range);
        locations.push(json!({"id": id, "physicalLocation": place, "message": message(text)}));
    }
    locations
}

/// An edit that names no file is for `diagnosed_file`.
fn fix(fix: &Fix, diagnosed_file: &str) -> Value {
    let mut changes = Vec::new();
    for edits in fix.edits.chunk_by(|a, b| a.file == b.file) {
        let file = edits[0].file.as_deref().unwrap_or(diagnosed_file);
        let replacements: Vec<Value> = edits.iter().map(replacement).collect();
        changes.push(json!({"artifactLocation": artifact(file), "replacements": replacements}));
    }
    json!({"description": message(&fix.title), "artifactChanges": changes})
}

fn replacement(edit: &Edit) -> Value {
    json!({"deletedRegion": region(&edit.range), "insertedContent": {"text": edit.text}})
}

/// In SARIF's plain text, brackets before a parenthesis make a link, and a number in braces is a
/// placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

fn location(file: &str, range: &Range) -> Value {
    json!({"artifactLocation": artifact(file), "region": region(range)})
}

fn region(range: &Range) -> Value {
    json!({
        "startLine": range.line,
        "startColumn": range.column,
        "endLine": range.end_line,
        "endColumn": range.end_column,
    })
}

/// Relative to the working folder where the file is inside it, which is what code scanning needs.
fn artifact(file: &str) -> Value {
    let absolute = file_uri(file).map(String::from).unwrap_or_default();
    if let Some(folder) = working_folder_uri()
        && let Some(relative) = absolute.strip_prefix(folder.as_str())
    {
        // What comes before a colon would be read as a scheme.
        return json!({"uri": relative.replace(':', "%3A")});
    }
    json!({"uri": absolute})
}

fn file_uri(file: &str) -> Option<Url> {
    let path = std::path::absolute(file).ok()?;
    Url::from_file_path(path).ok()
}

fn working_folder_uri() -> Option<Url> {
    let folder = std::env::current_dir().ok()?;
    Url::from_directory_path(folder).ok()
}
