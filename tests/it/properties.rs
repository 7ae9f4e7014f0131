//! Seeded random inputs. `SPIRV_LENS_FUZZ_SECONDS` makes each test go on for that long with new
//! seeds, and `SPIRV_LENS_FUZZ_FOLDER` adds the files of a folder to those that are mangled.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use spirv_lens_base::{Cancel, Span};
use spirv_lens_engine::{Analysis, Document, Engine, Language, Options};

use crate::support::editor::Editor;
use crate::support::{assembler, kernels, output_of, root};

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

fn texts(extension: &str) -> Vec<String> {
    let folders = ["samples", "tests/cases"]
        .map(|folder| root().join(folder))
        .into_iter()
        .chain(std::env::var_os("SPIRV_LENS_FUZZ_FOLDER").map(PathBuf::from));
    let paths = folders.flat_map(|folder| {
        ignore::WalkBuilder::new(folder).sort_by_file_path(std::path::Path::cmp).build().flatten()
    });
    let wanted = paths.filter(|entry| entry.path().extension().is_some_and(|own| own == extension));
    wanted
        .filter_map(|entry| std::fs::read_to_string(entry.path()).ok())
        .filter(|text| text.len() < 30_000)
        .collect()
}

fn for_seeds(count: u64, test: impl Fn(&mut Rng)) {
    let seconds = std::env::var("SPIRV_LENS_FUZZ_SECONDS")
        .ok()
        .map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let (started, first) = (Instant::now(), seconds.map_or(0, |_| fastrand::u64(..1 << 48)));
    let seeds = (first..)
        .take_while(|&seed| seconds.map_or(seed < count, |seconds| started.elapsed() < seconds));
    let failed: Vec<u64> = seeds
        .filter(|&seed| catch_unwind(AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)))).is_err())
        .take(20)
        .collect();
    assert_eq!(failed, [] as [u64; 0]);
}

fn random_edit(rng: &mut Rng, text: &str) -> (Span, String) {
    let mut place = |from: usize, most: usize| text.floor_char_boundary(from + rng.usize(..=most));
    let (start, from) = (place(0, text.len()), place(0, text.len()));
    let (near, far, copied) = (place(start, 6), place(start, 120), place(from, 150));
    let line = |offset: usize| {
        text[..offset].rfind('\n').map_or(0, |at| at + 1)
            ..text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
    };
    let word = |offset: usize| {
        text[..offset].rfind([' ', '\n', '(']).map_or(0, |at| at + 1)
            ..text[offset..].find([' ', '\n', ',', ')']).map_or(text.len(), |at| offset + at)
    };
    let (bytes, new) = match rng.u8(..10) {
        0 => (line(start), ""),
        1 => (line(start).start..line(start).start, &text[line(from)]),
        2 => (start..far, &text[from..copied]),
        3 => (start..line(start).end.saturating_sub(1).max(start), ""),
        4..=6 => (word(start), &text[word(from)]),
        _ => (start..near, SCRAPS[rng.usize(..SCRAPS.len())]),
    };
    ((bytes.start..text.floor_char_boundary(bytes.end)).into(), new.to_owned())
}

fn fresh(language: Language, text: &str) -> Analysis {
    let engine = Engine::new(Options { no_backend: true, ..Options::default() });
    engine.analyze(Arc::new(Document::new(None, language, text))).unwrap()
}

/// Every answer, after checking that its spans are in the text.
fn answers(analysis: &Analysis, offsets: &[u32]) -> Vec<String> {
    let (text, whole) =
        (analysis.document().text().to_string(), analysis.document().text().whole());
    let (mut diagnostics, outline, highlights) =
        (analysis.known_diagnostics(), analysis.outline(), analysis.highlights(whole));
    let mut spans: Vec<Span> =
        diagnostics.iter_mut().flat_map(|each| each.spans_mut().map(|span| *span)).collect();
    spans.extend(
        outline
            .iter()
            .flat_map(|entry| [entry.span, entry.name_span])
            .chain(highlights.iter().map(|each| each.0)),
    );
    let mut all = vec![
        format!("{diagnostics:#?}"),
        format!(
            "{:?}",
            (
                outline,
                highlights,
                analysis.folds(),
                analysis.inlays(whole),
                analysis.value_types(&Cancel::default()).ok()
            )
        ),
    ];
    for &offset in offsets {
        let (occurrences, rename, selections) = (
            analysis.occurrences(offset),
            analysis.rename(offset, "new"),
            analysis.selections(offset),
        );
        spans.extend(
            occurrences
                .iter()
                .map(|each| each.span)
                .chain(rename.iter().flatten().map(|edit| edit.span))
                .chain(selections.clone()),
        );
        all.push(format!(
            "{:?}",
            (
                occurrences,
                rename,
                selections,
                analysis.hover(offset),
                analysis.definition(offset),
                analysis.type_definition(offset)
            )
        ));
        all.push(format!(
            "{:?}",
            (
                analysis.completions(offset),
                analysis.signature(offset),
                analysis.graph(offset),
                analysis.callees(offset),
                analysis.callers(offset)
            )
        ));
    }
    assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{text}");
    all
}

fn edits_give_the_answers_of_a_fresh_start(language: Language, texts: &[String]) {
    for_seeds(150, |rng| {
        let mut text = texts[rng.usize(..texts.len())].clone();
        let mut analysis = fresh(language, &text);
        for _ in 0..8 {
            let (span, new) = random_edit(rng, &text);
            analysis = analysis.edited(span, &new);
            text.replace_range(span.range(), &new);
            // Some versions are never asked about.
            if rng.u8(..4) > 0 {
                let offsets = [
                    span.start,
                    span.start + new.len() as u32,
                    text.floor_char_boundary(rng.usize(..=text.len())) as u32,
                ];
                let (ours, expected) =
                    (answers(&analysis, &offsets), answers(&fresh(language, &text), &offsets));
                ours.iter().zip(expected).for_each(|(ours, expected)| {
                    assert!(
                        *ours == expected,
                        "{span:?} became {new:?} in\n{text}\n{ours}\nand not\n{expected}"
                    )
                });
            }
        }
        let formatted = analysis.document().formatted().unwrap_or_default();
        assert!(
            language == Language::Ir
                || formatted.split_whitespace().collect::<String>()
                    == text.split_whitespace().collect::<String>(),
            "{text}"
        );
    });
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
    let analysis = fresh(Language::Assembly, &text);
    let at = Span::at(text.rfind("OpReturn").unwrap() as u32);
    assert!(answers(&analysis, &[])[0].contains("syntax/undefined-name"));
    assert!(
        answers(&analysis.edited(at, "%late = OpUndef %u32\n"), &[])[0]
            .contains("`%late` is no variable")
    );
}

#[test]
fn no_binary_panics_the_decoder() {
    let assembled = |text: &String| output_of(assembler().path, &["-", "-o", "-"], text);
    let own = crate::support::files_in("tests/cases")
        .into_iter()
        .filter(|path| path.to_str().unwrap().ends_with(".ok.spvasm"));
    let binaries: Vec<Vec<u8>> =
        own.map(|path| assembled(&std::fs::read_to_string(path).unwrap())).collect();
    for_seeds(1500, |rng| {
        let mut bytes = binaries[rng.usize(..binaries.len())].clone();
        for _ in 0..rng.u8(1..6) {
            let at = rng.usize(4..bytes.len()) & if rng.bool() { !3 } else { !0 };
            bytes[at] = if rng.bool() { rng.u8(..) } else { rng.u8(..60) };
        }
        bytes.truncate(if rng.u8(..8) == 0 { rng.usize(..bytes.len()) } else { usize::MAX });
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
        let complete = (0..=text.len())
            .filter(|&end| answers(&fresh(language, &text[..end]), &[end as u32])[0] == "[]")
            .count();
        assert!((1..text.len() / 2).contains(&complete));
    }
}

#[test]
fn a_large_text_parses_in_pieces_as_it_does_in_one() {
    let whole = kernels(1500);
    for_seeds(12, |rng| {
        let (span, new) = random_edit(rng, &whole);
        let text = [&whole[..span.start as usize], &new, &whole[span.end as usize..]].concat();
        // An edit is parsed in one piece.
        assert!(
            spirv_lens_llvm::Module::parse(&text)
                == spirv_lens_llvm::Module::parse("").edited(Span::default(), &text),
            "{span:?} {new:?}"
        );
    });
}

#[test]
fn fixes_converge() {
    let all = [(Language::Ir, texts("ll")), (Language::Assembly, texts("spvasm"))];
    for_seeds(400, |rng| {
        let (language, texts) = &all[rng.usize(..2)];
        let mut text = texts[rng.usize(..texts.len())].clone();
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
    assert_eq!(
        analysis
            .edited(Span::at(text.rfind("ret void").unwrap() as u32), "%new = add i32 %n, 1\n")
            .items_checked(),
        1
    );
}

/// The same through the protocol, with the backend.
#[test]
fn an_idle_server_answers_as_a_fresh_one() {
    let texts = texts("ll");
    for_seeds(4, |rng| {
        let mut edited = Editor::editing(&texts[rng.usize(..texts.len())]);
        for round in 0..6 {
            let (span, new) = random_edit(rng, &edited.text);
            edited.edit(span.range(), &new.replace('\r', ""));
            (round % 3 == 0).then(|| edited.wait_for_backend());
        }
        let [ours, expected] =
            [&mut Editor::editing(&edited.text.clone()), &mut edited].map(|editor| {
                editor.wait_for_backend();
                let published = editor
                    .unread
                    .iter()
                    .rfind(|message| message["method"] == "textDocument/publishDiagnostics")
                    .unwrap()["params"]["diagnostics"]
                    .clone();
                let diff = editor.ask(
                    "spirvLens/diff",
                    json!({"textDocument": {"uri": editor.uri}, "partial": true}),
                );
                let others = ["inlayHint", "semanticTokens/full", "codeAction"]
                    .map(|method| Value::from(editor.ask_all(method)));
                (published, editor.response(diff)["result"].clone(), others)
            });
        assert_eq!(ours, expected, "{}", edited.text);
    });
}
