//! Seeded random inputs. `SPIRV_LENS_FUZZ_SECONDS` makes each test go on for that long with new
//! seeds, and `SPIRV_LENS_FUZZ_FOLDER` adds the files of a folder to those that are mangled.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use expect_test::expect;
use fastrand::Rng;
use serde_json::{Value, json};
use spirv_lens_base::{Cancel, Span};
use spirv_lens_engine::{Analysis, Document, Engine, Language, Options};
use spirv_lens_llvm::Module;

use crate::support::editor::Editor;
use crate::support::{assembler, kernels, output_of, root, valid_assembly_cases};

/// What a random edit may type.
const SCRAPS: &[&str] = &[
    "",
    "",
    "\n",
    "\r\n",
    " ",
    "é",
    "😀",
    "\"",
    ";",
    "%",
    "@",
    "!",
    "#",
    "{",
    "}",
    "}\n",
    "(",
    ")",
    "[",
    "<",
    ",",
    "=",
    ":",
    "/*",
    "*/",
    "\\",
    "0",
    "-1",
    "99999999999999999999",
    "define void @f() {\n",
    "%x = ",
    "ptr addrspace(4) ",
    "label %",
    "i0",
    "[4294967296 x ",
    "%T = type { %T }\n",
    "OpFunctionEnd\n",
    "%1 = OpLabel\n",
    "OpCapability ",
    "!7 ",
    "; RUN: llc -O",
];

/// The small files with this extension that random edits start from.
pub fn texts(extension: &str) -> Vec<String> {
    let mut folders = vec![root().join("samples"), root().join("tests/cases")];
    folders.extend(std::env::var_os("SPIRV_LENS_FUZZ_FOLDER").map(PathBuf::from));
    let mut texts = Vec::new();
    for folder in folders {
        let walk = ignore::WalkBuilder::new(folder).sort_by_file_path(Path::cmp).build();
        for entry in walk.flatten() {
            if entry.path().extension() == Some(extension.as_ref())
                && let Ok(text) = std::fs::read_to_string(entry.path())
                && text.len() < 30_000
            {
                texts.push(text);
            }
        }
    }
    texts
}

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// Runs the test for each seed, and then names the first seeds that failed.
pub fn for_seeds(count: u64, test: impl Fn(&mut Rng)) {
    let fails = |seed: u64| {
        let outcome = catch_unwind(AssertUnwindSafe(|| test(&mut Rng::with_seed(seed))));
        outcome.is_err()
    };
    let failed: Vec<u64> = seeds(count).filter(|&seed| fails(seed)).take(20).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

fn seeds(count: u64) -> Box<dyn Iterator<Item = u64>> {
    let Ok(seconds) = std::env::var("SPIRV_LENS_FUZZ_SECONDS") else { return Box::new(0..count) };
    let deadline = Instant::now() + Duration::from_secs(seconds.parse().unwrap());
    Box::new((fastrand::u64(..1 << 48)..).take_while(move |_| Instant::now() < deadline))
}

/// A span of the text, and what replaces it.
pub fn random_edit(rng: &mut Rng, text: &str) -> (Span, String) {
    let mut place_after =
        |offset: usize, most: usize| text.floor_char_boundary(offset + rng.usize(..=most));
    let start = place_after(0, text.len());
    let source = place_after(0, text.len());
    let near_end = place_after(start, 6);
    let far_end = place_after(start, 120);
    let source_end = place_after(source, 150);

    let line = line_around(text, start);
    let (bytes, new) = match rng.u8(..10) {
        // Delete a line.
        0 => (line, ""),
        // Copy a line.
        1 => (line.start..line.start, &text[line_around(text, source)]),
        // Paste one stretch of the text over another.
        2 => (start..far_end, &text[source..source_end]),
        // Leave a line half typed.
        3 => (start..line.end.saturating_sub(1).max(start), ""),
        // Replace one word with another.
        4..=6 => (word_around(text, start), &text[word_around(text, source)]),
        _ => (start..near_end, *pick(rng, SCRAPS)),
    };
    ((bytes.start..text.floor_char_boundary(bytes.end)).into(), new.to_owned())
}

/// With its line break.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let end = text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1);
    start..end
}

fn word_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind([' ', '\n', '(']).map_or(0, |at| at + 1);
    let end = text[offset..].find([' ', '\n', ',', ')']).map_or(text.len(), |at| offset + at);
    start..end
}

pub fn fresh(language: Language, text: &str) -> Analysis {
    let engine = Engine::new(Options { no_backend: true, ..Options::default() });
    engine.analyze(Arc::new(Document::new(None, language, text))).unwrap()
}

/// Every answer, for the whole text and at each offset. Asserts that their spans are in the text.
fn answers(analysis: &Analysis, offsets: &[u32]) -> Vec<String> {
    let whole = analysis.document().text().whole();
    let mut diagnostics = analysis.known_diagnostics();
    let outline = analysis.outline();
    let highlights = analysis.highlights(whole);

    let mut spans: Vec<Span> = Vec::new();
    for diagnostic in &mut diagnostics {
        spans.extend(diagnostic.spans_mut().map(|span| *span));
    }
    spans.extend(outline.iter().flat_map(|entry| [entry.span, entry.name_span]));
    spans.extend(highlights.iter().map(|(span, ..)| *span));
    let mut all = vec![
        format!("{diagnostics:#?}"),
        format!("{outline:?}"),
        format!("{highlights:?}"),
        format!("{:?}", analysis.folds()),
        format!("{:?}", analysis.inlays(whole)),
        format!("{:?}", analysis.value_types(&Cancel::default()).ok()),
    ];

    for &offset in offsets {
        let occurrences = analysis.occurrences(offset);
        let rename = analysis.rename(offset, "new");
        let selections = analysis.selections(offset);
        spans.extend(occurrences.iter().map(|each| each.span));
        spans.extend(rename.iter().flatten().map(|edit| edit.span));
        spans.extend(&selections);
        all.extend([
            format!("{occurrences:?}"),
            format!("{rename:?}"),
            format!("{selections:?}"),
            format!("{:?}", analysis.hover(offset)),
            format!("{:?}", analysis.definition(offset)),
            format!("{:?}", analysis.type_definition(offset)),
            format!("{:?}", analysis.completions(offset)),
            format!("{:?}", analysis.signature(offset)),
            format!("{:?}", analysis.graph(offset)),
            format!("{:?}", analysis.callees(offset)),
            format!("{:?}", analysis.callers(offset)),
        ]);
    }

    let text = analysis.document().text().to_string();
    for span in spans {
        assert!(text.get(span.range()).is_some(), "{span:?} is not in\n{text}");
    }
    all
}

fn edits_give_the_answers_of_a_fresh_start(language: Language, texts: &[String]) {
    for_seeds(150, |rng| {
        let mut text = pick(rng, texts).clone();
        let mut analysis = fresh(language, &text);
        for _ in 0..8 {
            let (span, new) = random_edit(rng, &text);
            analysis = analysis.edited(span, &new);
            text.replace_range(span.range(), &new);
            // Some versions are never asked about.
            if rng.u8(..4) == 0 {
                continue;
            }
            let anywhere = text.floor_char_boundary(rng.usize(..=text.len())) as u32;
            let offsets = [span.start, span.start + new.len() as u32, anywhere];
            let expected = answers(&fresh(language, &text), &offsets);
            for (ours, expected) in answers(&analysis, &offsets).into_iter().zip(expected) {
                assert!(
                    ours == expected,
                    "{span:?} became {new:?} in\n{text}\n{ours}\nand not\n{expected}"
                );
            }
        }
        let formatted = analysis.document().formatted().unwrap_or_default();
        if language == Language::Assembly {
            assert_eq!(without_white_space(&formatted), without_white_space(&text), "{text}");
        }
    });
}

fn without_white_space(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn edited_ir_is_as_fresh() {
    edits_give_the_answers_of_a_fresh_start(Language::Ir, &texts("ll"));
}

#[test]
fn edited_assembly_is_as_fresh() {
    edits_give_the_answers_of_a_fresh_start(Language::Assembly, &texts("spvasm"));
}

#[test]
fn an_interface_follows_an_edit_inside_a_function() {
    let text = include_str!("../../samples/blur.spvasm").replace("\"main\" ", "\"main\" %late ");
    let messages = |analysis: &Analysis| -> Vec<String> {
        analysis.known_diagnostics().into_iter().map(|each| each.message).collect()
    };
    let analysis = fresh(Language::Assembly, &text);
    expect![[r#"
        [
            "`%late` is not defined; did you mean `%Data`?",
        ]
    "#]]
    .assert_debug_eq(&messages(&analysis));

    let at = Span::at(text.rfind("OpReturn").unwrap() as u32);
    let edited = analysis.edited(at, "%late = OpUndef %u32\n");
    expect![[r#"
        [
            "`%late` is no variable",
        ]
    "#]]
    .assert_debug_eq(&messages(&edited));
}

#[test]
fn no_binary_panics_the_decoder() {
    let assemble = |text: &String| output_of(assembler().path, &["-", "-o", "-"], text);
    let binaries: Vec<Vec<u8>> = valid_assembly_cases().iter().map(assemble).collect();
    for_seeds(1500, |rng| {
        let mut bytes = pick(rng, &binaries).clone();
        for _ in 0..rng.u8(1..6) {
            let mut at = rng.usize(4..bytes.len());
            // A small number in a word's low byte is often another valid opcode or id.
            if rng.bool() {
                at -= at % 4;
            }
            bytes[at] = if rng.bool() { rng.u8(..) } else { rng.u8(..60) };
        }
        if rng.u8(..8) == 0 {
            bytes.truncate(rng.usize(..bytes.len()));
        }
        if let Ok(document) = Document::read(Some("a.spv".as_ref()), &bytes[..]) {
            answers(&fresh(Language::Assembly, &document.text().to_string()), &[]);
        }
    });
}

#[test]
fn no_truncation_panics_a_parser() {
    for (language, text) in [
        (Language::Ir, include_str!("../../samples/lights.ll")),
        (Language::Assembly, include_str!("../../samples/blur.spvasm")),
    ] {
        let mut clean_prefixes = 0;
        for end in 0..=text.len() {
            let analysis = fresh(language, &text[..end]);
            answers(&analysis, &[end as u32]);
            if analysis.known_diagnostics().is_empty() {
                clean_prefixes += 1;
            }
        }
        assert!((1..text.len() / 2).contains(&clean_prefixes));
    }
}

#[test]
fn a_large_text_parses_in_pieces_as_it_does_in_one() {
    let whole = kernels(1500);
    for_seeds(12, |rng| {
        let (span, new) = random_edit(rng, &whole);
        let mut text = whole.clone();
        text.replace_range(span.range(), &new);
        // An edit is parsed in one piece.
        let in_one_piece = Module::parse("").edited(Span::default(), &text);
        assert!(Module::parse(&text) == in_one_piece, "{span:?} {new:?}");
    });
}

#[test]
fn fixes_converge() {
    let all = [(Language::Ir, texts("ll")), (Language::Assembly, texts("spvasm"))];
    for_seeds(400, |rng| {
        let (language, texts) = pick(rng, &all);
        let mut text = pick(rng, texts).clone();
        let (span, new) = random_edit(rng, &text);
        text.replace_range(span.range(), &new);
        let fixed = fresh(*language, &text).fixed(&Cancel::default()).unwrap().analysis;
        assert_eq!(fixed.fixed(&Cancel::default()).unwrap().applied, [""; 0], "{text}");
    });
}

#[test]
fn an_edit_in_one_function_checks_that_function() {
    let text = kernels(300);
    let analysis = fresh(Language::Ir, &text);
    assert!(analysis.items_checked() >= 300);
    let at = Span::at(text.rfind("ret void").unwrap() as u32);
    assert_eq!(analysis.edited(at, "%new = add i32 %n, 1\n").items_checked(), 1);
}

/// The same through the protocol, with the backend.
#[test]
fn an_idle_server_answers_as_a_fresh_one() {
    let texts = texts("ll");
    for_seeds(4, |rng| {
        let mut edited = Editor::editing(pick(rng, &texts).as_str());
        for round in 0..6 {
            let (span, new) = random_edit(rng, &edited.text);
            edited.edit(span.range(), &new.replace('\r', ""));
            if round % 3 == 0 {
                edited.wait_for_backend();
            }
        }
        let expected = answers_when_idle(&mut Editor::editing(&edited.text));
        assert_eq!(answers_when_idle(&mut edited), expected, "{}", edited.text);
    });
}

fn answers_when_idle(editor: &mut Editor) -> Vec<Value> {
    editor.wait_for_backend();
    let mut unread = editor.unread.iter();
    let published = unread.rfind(|each| each["method"] == "textDocument/publishDiagnostics");
    let mut answers = vec![published.unwrap()["params"]["diagnostics"].clone()];

    let parameters = json!({"textDocument": {"uri": editor.uri}, "partial": true});
    let diff = editor.ask("spirvLens/diff", parameters);
    for method in ["inlayHint", "semanticTokens/full", "codeAction"] {
        answers.push(Value::from(editor.ask_all(method)));
    }
    answers.push(editor.response(diff)["result"].clone());
    answers
}
