use serde_json::{Value, json};

use crate::support::editor::Editor;

const BLUR: &str = include_str!("../../../samples/blur.spvasm");

fn editing(text: &str) -> Editor {
    let mut editor = Editor::with_settings(json!({}));
    editor.open("untitled:1", "spvasm", text);
    editor
}

#[test]
fn navigation() {
    let mut editor = editing(BLUR);
    let defined = editor.ask_at("definition", "OpStore %sl|ot", Value::Null);
    let ty = editor.ask_at("typeDefinition", "OpStore %sl|ot", Value::Null);
    assert_eq!(
        (editor.line_of(&defined["range"]), editor.text_in(&ty["range"])),
        ("%slot = OpAccessChain %shared_f32 %tile %i", "%shared_f32")
    );
    assert_eq!(
        editor
            .ask_at("references", "%ti|le =", json!({"context": {"includeDeclaration": false}}))
            .as_array()
            .unwrap()
            .len(),
        3
    );
    editor.rename("%ti|le =", "cache");
    assert_eq!(editor.text, BLUR.replace("%tile", "%cache"));
    let main = editor.ask_all("documentSymbol").pop().unwrap();
    assert_eq!((&main["name"], &main["children"][0]["name"]), (&json!("%main"), &json!("%entry")));
    assert_eq!(editor.ask_all("foldingRange").len(), 6);
    assert_eq!(
        editor.request("spirvLens/controlFlow", editor.at("OpRe|turn"))["blocks"][0]["name"],
        "%entry"
    );
    let tokens = super::navigation::tokens(&mut editor);
    assert!(
        [
            ("%f32", "type"),
            ("%main", "function"),
            ("Workgroup", "enumMember"),
            ("\"main\"", "string")
        ]
        .iter()
        .all(|(text, kind)| tokens.contains(&(text.to_string(), kind.to_string())))
    );
}

#[test]
fn calls() {
    let mut editor = editing(&format!(
        "{BLUR}%outer = OpFunction %void None %signature\n%start = OpLabel\n%r = OpFunctionCall %void %main\nOpReturn\nOpFunctionEnd\n"
    ));
    let item = json!({"item": editor.ask_at("prepareCallHierarchy", "%ma|in =", Value::Null)[0]});
    assert_eq!(editor.request("callHierarchy/incomingCalls", item)[0]["from"]["name"], "%outer");
    let item = json!({"item": editor.ask_at("prepareCallHierarchy", "%st|art", Value::Null)[0]});
    assert_eq!(editor.request("callHierarchy/outgoingCalls", item)[0]["to"]["name"], "%main");
}

#[test]
fn hover_and_inlays() {
    let mut editor = editing(BLUR);
    for (place, expected) in [
        ("%ti|le =", "ptr<Workgroup, [64 x f32]>"),
        ("%ele|ment =", "`.values[%i]`"),
        ("%si|ze =", "u32 = 64"),
        ("%da|ta =", "`DescriptorSet 0`"),
        ("OpAccess|Chain", "SPIRV.html#OpAccessChain"),
        ("OpAccess|Chain", "%Base %Indexes…"),
        ("OpCapability Sha|der", "Needed by line"),
    ] {
        let hover = editor.hover(place);
        assert!(hover.contains(expected), "{place}: {hover}");
    }
    assert!(editor.with_inlays().contains("%data %one«=1» %i«.values[%i]»"));
    assert!(editing("%1 = OpTypeFloat 32\n%2 = OpUndef %1").with_inlays().ends_with("%1«=f32»"));
}

#[test]
fn completion_follows_the_grammar() {
    for (line, first, absent) in [
        ("%x = OpFMu|", "OpFMul", "OpStore"),
        ("OpSto|", "OpStore", "OpLoad"),
        ("%x = OpLoad %f|", "%f32", "%buffer_f32 "),
        ("%x = OpFAdd %f32 %|", "%mean", "%f32"),
        ("OpBranch |", "%entry", "%mean"),
        ("%x = OpVariable %shared_f32 Work|", "Workgroup", "%workgroup"),
        ("OpStore %slot %own Al|", "Aligned", "Workgroup"),
    ] {
        let text = BLUR.replace("OpReturn", &format!("{}\nOpReturn", line.replace('|', "")));
        let found = editing(&text).completions(&format!("{line}\n"));
        assert!(
            found.first().is_some_and(|each| each == first)
                && !found.iter().any(|each| each == absent),
            "{line}: {found:?}"
        );
    }
    let help = editing(BLUR).ask_at("signatureHelp", "OpFAdd %f32 %own |%other", Value::Null);
    assert_eq!(
        (&help["signatures"][0]["label"], &help["activeParameter"]),
        (&json!("%result = OpFAdd %ResultType %Operand1 %Operand2"), &json!(2))
    );
}

#[test]
fn formatting() {
    let mut editor =
        editing(&BLUR.lines().map(|line| format!("{}\n", line.trim_start())).collect::<String>());
    let edits = editor.ask_all("formatting");
    editor.apply(&edits);
    assert_eq!(editor.text, BLUR);
}

#[test]
fn the_validator_has_its_say() {
    let mut editor = editing(BLUR);
    editor.replace("LocalSize 64 1 1", "OriginUpperLeft");
    editor.diagnostics(|found| found.iter().any(|each| each["source"] == "spirv-val"));
}

#[test]
fn the_graph_has_the_merge_and_continue_blocks() {
    let text = "%void = OpTypeVoid\n%type = OpTypeFunction %void\n%f = OpFunction %void None %type\n\
                %entry = OpLabel\nOpBranch %loop\n%loop = OpLabel\nOpLoopMerge %end %next None\n\
                OpBranch %next\n%next = OpLabel\nOpBranch %loop\n%end = OpLabel\nOpReturn\nOpFunctionEnd\n";
    let mut editor = Editor::with_settings(json!({"noBackend": true}));
    editor.open("untitled:1", "spvasm", text);
    let graph = editor.request("spirvLens/controlFlow", editor.at("Op|Return"));
    let header = &graph["blocks"][1];
    assert_eq!([&header["merge"], &header["continue"]], [3, 2]);
    let functions = editor.request("spirvLens/functions", editor.at("%v|oid = "));
    assert_eq!(functions, json!([{"name": "%f", "line": 3, "has_position": false}]));
}
