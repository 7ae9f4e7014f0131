use serde_json::{Value, json};

use crate::support::editor::{Editor, features};
use crate::support::{Folder, check};

pub const MODULE: &str = r#"; Lights, summed.
; A second line.
target triple = "spirv64-unknown-unknown"
%Light = type { i32, <4 x float> }
@lights = addrspace(1) global [4 x %Light] zeroinitializer

declare spir_func float @_Z5fractfPf(float, ptr)

define spir_func float @power(ptr addrspace(1) %light) #0 {
entry:
  %colour = getelementptr i8, ptr addrspace(1) @lights, i64 48
  %field = getelementptr %Light, ptr addrspace(1) %light, i64 0, i32 1
  %red = load float, ptr addrspace(1) %field, !nontemporal !7
  %dark = fcmp olt float %red, 0.5
  br i1 %dark, label %dim, label %done

dim:
  %whole = alloca float
  %part = call spir_func float @_Z5fractfPf(float %red, ptr %whole)
  br label %done

done:
  %result = phi float [ %red, %entry ], [ %part, %dim ]
  ret float %result
}

define spir_kernel void @main(ptr addrspace(1) %0, i1 %1) {
  %3 = call spir_func float @power(ptr addrspace(1) @lights)
  %4 = call spir_func float @power(ptr addrspace(1) @lights)
  fadd float %3, %4
  br label %6
  %7 = phi float [ %5, %2 ]
  store float %7, ptr addrspace(1) %0
  ret void
}

attributes #0 = { nounwind }
!7 = !{i32 1}
"#;

fn lines(editor: &Editor, places: &Value) -> Vec<String> {
    places
        .as_array()
        .unwrap()
        .iter()
        .map(|place| editor.line_of(&place["range"]).to_owned())
        .collect()
}

#[test]
fn every_kind_of_name_leads_to_its_definition() {
    let mut editor = Editor::editing(MODULE);
    for (used, defined) in [
        ("olt float %r|ed", "%red = load"),
        ("label %d|im", "dim:"),
        ("ptr addrspace(1) %li|ght, i64", "define spir_func float @power"),
        ("ptr addrspace(1) @li|ghts, i64", "@lights ="),
        ("getelementptr %Li|ght", "%Light = type"),
        ("#|0 {", "attributes #0"),
        ("!nontemporal !|7", "!7 ="),
        ("float @po|wer(ptr addrspace(1) @", "define spir_func float @power"),
        ("[ %|5,", "fadd float"),
        ("@lights|)", "@lights ="),
    ] {
        let found = editor.ask_at("definition", used, Value::Null);
        assert!(editor.line_of(&found["range"]).starts_with(defined), "{used}: {found}");
    }
    assert_eq!(editor.ask_at("definition", "fc|mp", Value::Null), Value::Null);
}

#[test]
fn the_type_of_a_pointer_is_its_pointee() {
    let mut editor = Editor::editing(MODULE);
    for name in ["%li|ght)", "@li|ghts ="] {
        let found = editor.ask_at("typeDefinition", name, Value::Null);
        assert_eq!(editor.text_in(&found["range"]), "%Light");
    }
}

#[test]
fn references_and_highlights() {
    let mut editor = Editor::editing(MODULE);
    let uses =
        editor.ask_at("references", "do|ne:", json!({"context": {"includeDeclaration": false}}));
    assert_eq!(lines(&editor, &uses), ["br i1 %dark, label %dim, label %done", "br label %done"]);
    let all =
        editor.ask_at("references", "@li|ghts =", json!({"context": {"includeDeclaration": true}}));
    assert_eq!(all.as_array().unwrap().len(), 4);
    let kinds: Vec<_> = editor
        .ask_at("documentHighlight", "%pa|rt,", Value::Null)
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["kind"].clone())
        .collect();
    assert_eq!(kinds, [3, 2]);
}

#[test]
fn renaming_any_name_keeps_the_module_valid() {
    for (name, new, expected) in [
        ("%r|ed =", "%r", "float [ %r, %entry ]"),
        ("di|m:", "low", "[ %part, %low ]"),
        (
            "@po|wer(ptr addrspace(1) %",
            "the power",
            "float @\"the power\"(ptr addrspace(1) @lights)",
        ),
        ("%Li|ght =", "Lamp", "[4 x %Lamp]"),
        ("#|0 =", "5", "#5 {"),
        ("!|7 =", "!2", "!nontemporal !2"),
        ("%li|ght)", "é", "%\"é\", i64"),
        ("%|0, i1", "out", "float [ %4, %1 ]"),
        ("%|3 =", "first", "fadd float %first, %3"),
        ("[ %|5,", "sum", "%sum = fadd"),
        ("%|2 ]", "start", "start:\n  %2 = call"),
        ("label %|6", "next", "next:\n  %6 = phi"),
    ] {
        let mut editor = Editor::editing(MODULE);
        editor.rename(name, new);
        assert!(editor.text.contains(expected), "{name}:\n{}", editor.text);
        assert_eq!(check(&editor.text, &[]).errors(), [], "{}", editor.text);
    }
}

#[test]
fn renaming_follows_a_block_into_its_address_and_keeps_a_comdat() {
    let mut editor = Editor::editing(
        "$f = comdat any\n@a = global ptr blockaddress(@f, %b)\ndefine void @f() comdat {\n  br label %b\nb:\n  ret void\n}\n",
    );
    editor.rename("|b:", "c");
    editor.rename("void @|f", "g");
    assert_eq!(
        editor.text,
        "$f = comdat any\n@a = global ptr blockaddress(@g, %c)\ndefine void @g() comdat($f) {\n  br label %c\nc:\n  ret void\n}\n"
    );
}

#[test]
fn a_name_that_is_taken_or_unfit_is_refused() {
    let mut editor = Editor::editing(MODULE);
    let range = editor.ask_at("prepareRename", "%r|ed =", Value::Null);
    assert_eq!(editor.text_in(&range), "red");
    for (name, new, cause) in [
        ("%r|ed =", "dark", "`%dark` is taken"),
        ("%r|ed =", "9", "choose a name"),
        ("#|0 =", "x", "number"),
        ("%r|ed =", " ", "empty"),
    ] {
        let mut parameters = editor.at(name);
        parameters["newName"] = new.into();
        let id = editor.ask("textDocument/rename", parameters);
        assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains(cause), "{new}");
    }
}

#[test]
fn symbols_of_the_document_and_of_the_workspace() {
    let folder = Folder::new();
    folder.file("deep/other.spvasm", "%power_of_two = OpTypeVoid");
    let root = format!("file://{}", folder.path());
    let mut editor =
        Editor::start(json!({"capabilities": {"textDocument": features()}, "rootUri": root}));
    editor.open("untitled:1", "llvm", MODULE);
    let names = |symbols: &[Value]| {
        symbols.iter().map(|each| each["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let outline = editor.ask_all("documentSymbol");
    assert_eq!(names(&outline), ["%Light", "@lights", "@_Z5fractfPf", "@power", "@main", "#0"]);
    assert_eq!(names(outline[3]["children"].as_array().unwrap()), ["%entry", "%dim", "%done"]);
    assert_eq!(
        names(editor.request("workspace/symbol", json!({"query": "Power"})).as_array().unwrap()),
        ["@power", "%power_of_two"]
    );
}

#[test]
fn calls_in_both_directions() {
    let mut editor = Editor::editing(MODULE);
    let items =
        editor.ask_at("prepareCallHierarchy", "float @po|wer(ptr addrspace(1) @", Value::Null);
    let item = json!({"item": items[0]});
    let incoming = editor.request("callHierarchy/incomingCalls", item.clone());
    let outgoing = editor.request("callHierarchy/outgoingCalls", item);
    assert_eq!(
        (&incoming[0]["from"]["name"], incoming[0]["fromRanges"].as_array().unwrap().len()),
        (&json!("@main"), 2)
    );
    assert_eq!(outgoing[0]["to"]["name"], "@_Z5fractfPf");
}

#[test]
fn folds_and_selections() {
    let mut editor = Editor::editing(MODULE);
    let folds: Vec<_> = editor
        .ask_all("foldingRange")
        .iter()
        .map(|fold| (fold["startLine"].as_u64().unwrap(), fold["endLine"].as_u64().unwrap()))
        .collect();
    assert_eq!(folds, [(0, 1), (8, 23), (9, 14), (16, 19), (21, 23), (26, 33)]);
    let position = editor.at("(float %r|ed, ptr")["position"].clone();
    let first = editor.request(
        "textDocument/selectionRange",
        json!({"textDocument": {"uri": editor.uri}, "positions": [position]}),
    )[0]
    .clone();
    let texts: Vec<_> = std::iter::successors(Some(&first), |each| each.get("parent"))
        .map(|each| editor.text_in(&each["range"]).lines().next().unwrap())
        .collect();
    assert_eq!(
        texts[..5],
        [
            "%red",
            "float %red",
            "(float %red, ptr %whole)",
            "%part = call spir_func float @_Z5fractfPf(float %red, ptr %whole)",
            "dim:"
        ]
    );
}

/// Each token's text and type.
pub fn tokens(editor: &mut Editor) -> Vec<(String, String)> {
    let data = editor.ask_all("semanticTokens/full");
    let mut position = (0, 0);
    assert_eq!(data, editor.ask_all("semanticTokens/range"));
    let token = |token: &[Value]| {
        let [line, start, length, kind] = [0, 1, 2, 3].map(|index| token[index].as_u64().unwrap());
        position = (position.0 + line, if line == 0 { position.1 + start } else { start });
        let range = json!({
            "start": {"line": position.0, "character": position.1},
            "end": {"line": position.0, "character": position.1 + length},
        });
        (
            editor.text_in(&range).to_owned(),
            editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"][kind as usize]
                .as_str()
                .unwrap()
                .to_owned(),
        )
    };
    data.chunks(5).map(token).collect()
}

#[test]
fn semantic_tokens_tell_types_blocks_and_parameters_apart() {
    let found =
        tokens(&mut Editor::editing(&MODULE.replace("%red", "%\"😀\"").replace('\n', "\r\n")));
    for (text, kind) in [
        ("%Light", "type"),
        ("%dim", "label"),
        ("%light", "parameter"),
        ("@power", "function"),
        ("%\"😀\"", "variable"),
        ("0.5", "number"),
        ("; A second line.", "comment"),
        ("phi", "keyword"),
    ] {
        let kinds: Vec<_> = found.iter().filter(|each| each.0 == text).collect();
        assert!(!kinds.is_empty() && kinds.iter().all(|each| each.1 == kind), "{text}: {kinds:?}");
    }
}

#[test]
fn hover_has_something_to_say_of_everything() {
    let mut editor = Editor::editing(MODULE);
    editor.wait_for_backend();
    for (place, expected) in [
        (
            "%fi|eld =",
            "`<4 x float>` in storage class CrossWorkgroup, because the `getelementptr` on line 12",
        ),
        ("%fi|eld =", "The backend confirms it"),
        ("%fi|eld =", "Line 13 uses it as a pointer to `float`"),
        ("%da|rk =", "%dark = OpFOrdLessThan"),
        ("%co|lour =", "`[1].field`"),
        ("getele|mentptr i8", "byte offset 48"),
        ("float @_Z5f|ractfPf(float %", "fract(float, float*)"),
        ("%Li|ght =", "32 bytes, aligned to 16"),
        ("%Li|ght =", "`<4 x float>` at 16"),
        ("<4 x fl|oat>", "16 bytes"),
        ("addrsp|ace(1) global", "CrossWorkgroup"),
        ("#|0 {", "nounwind"),
        ("!nontemporal !|7", "!{i32 1}"),
        ("p|hi", "LangRef.html#phi-instruction"),
        ("do|ne:", "`%entry`, `%dim`"),
    ] {
        let hover = editor.hover(place);
        assert!(hover.contains(expected), "{place}: {hover}");
    }
}

#[test]
fn inlays_show_pointees_members_and_casts() {
    let text = Editor::editing(MODULE).with_inlays();
    for expected in [
        "ptr«<%Light>» addrspace(1) %light",
        "%field«: ptr<<4 x float>>» =",
        "i64 48«[1].field»",
        "%field«as ptr<float>»",
    ] {
        assert!(text.contains(expected), "{expected}:\n{text}");
    }
}
