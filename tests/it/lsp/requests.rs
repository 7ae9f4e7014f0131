use serde_json::{Value, json};

use super::SAXPY;
use crate::support::editor::Editor;
use crate::support::{Folder, kernels, lens, line_of};

fn has_row(diff: &Value, text: &str, line: u32) -> bool {
    diff["spirv"]
        .as_array()
        .unwrap()
        .iter()
        .any(|row| row["text"].as_str().unwrap().contains(text) && row["line"] == line)
}

#[test]
fn diff_follows_an_edit_from_a_slice_and_then_from_the_whole() {
    let mut editor = Editor::editing(&kernels(3));
    editor.replace("add i32 %v, 1", "sub i32 %v, 1");
    let line = line_of(&editor.text, "sub");
    let preview = editor.request("spirvLens/diff", editor.at("s|ub"));
    editor.wait_for_backend();
    let compiled = editor.request("spirvLens/diff", editor.at("s|ub"));
    let all = editor.request("spirvLens/diff", json!({"textDocument": {"uri": editor.uri}}));
    assert_eq!(compiled["extent"], "whole");
    assert!([&preview, &compiled, &all].iter().all(|diff| has_row(diff, "OpISub", line)));
    assert!(
        ![&preview, &compiled].iter().any(|diff| diff.to_string().contains("OpIAdd"))
            && all.to_string().contains("OpIAdd")
    );
}

#[test]
fn a_partial_diff_has_what_compiles() {
    let mut editor = Editor::editing(include_str!("../../../samples/broken/three-faults.ll"));
    let [strict, partial] = [false, true].map(|partial| {
        editor.request(
            "spirvLens/diff",
            json!({"textDocument": {"uri": editor.uri}, "partial": partial}),
        )
    });
    assert_eq!(
        (&strict["spirv"], strict["diagnostics"].as_array().unwrap().len()),
        (&json!([]), 3)
    );
    assert!(partial["extent"] == "remainder" && has_row(&partial, "OpReturn", 13));
}

#[test]
fn passes_control_flow_pages_and_backends() {
    let mut editor = Editor::editing(SAXPY);
    let steps = editor.request("spirvLens/passes", editor.at("f|mul"))["steps"].clone();
    assert_eq!(
        (&steps[0]["name"], &steps[1]["name"], &steps.as_array().unwrap().last().unwrap()["form"]),
        (&json!("input"), &json!("emit-intrinsics"), &json!("spirv"))
    );
    let blocks = editor.request("spirvLens/controlFlow", editor.at("f|mul"))["blocks"].clone();
    assert_eq!(
        (&blocks[0]["successors"], &blocks[1]["name"], &blocks[1]["line"]),
        (&json!([1, 2]), &json!("%body"), &json!(12))
    );
    assert!(
        editor.request("spirvLens/explain", json!({"code": "call/kernel"}))["markdown"]
            .as_str()
            .unwrap()
            .starts_with("# call/kernel")
    );
    assert!(editor.request("spirvLens/backends", json!({})).to_string().contains("LLVM 21."));
}

#[test]
fn a_lens_opens_the_spirv_in_an_editor_with_no_plugin() {
    let mut editor =
        Editor::start(json!({"capabilities": {"window": {"showDocument": {"support": true}}}}));
    editor.open("untitled:1", "llvm", SAXPY);
    let lenses = editor.ask_all("codeLens");
    assert_eq!(lenses.len(), 1);
    editor.request("workspace/executeCommand", lenses[0]["command"].clone());
    let shown = editor.wait(|message| message["method"] == "window/showDocument");
    let text = std::fs::read_to_string(
        shown["params"]["uri"].as_str().unwrap().strip_prefix("file://").unwrap(),
    )
    .unwrap();
    assert!(
        text.lines().any(|line| line.contains("OpFMul") && line.ends_with("; line 17")),
        "{text}"
    );
}

#[test]
fn a_backend_fault_can_be_reduced() {
    let mut editor = Editor::editing(&SAXPY.replace(
        "  ret void",
        "  %old = atomicrmw nand ptr addrspace(1) %y, i32 1 monotonic\n  ret void",
    ));
    editor.wait_for_backend();
    let action = editor.ask_all("codeAction").pop().unwrap();
    let text = editor.request("workspace/executeCommand", action["command"].clone())["text"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(text.contains("atomicrmw nand") && !text.contains("fmul"), "{text}");
}

#[test]
fn a_second_reduction_leaves_the_first_as_the_user_has_edited_it() {
    let cache = Folder::new();
    let mut editor = Editor::start_as(lens().env("XDG_CACHE_HOME", cache.path()), json!({}));
    let nand = "  %old = atomicrmw nand ptr addrspace(1) %y, i32 1 monotonic\n  ret void";
    editor.open("untitled:1", "llvm", &SAXPY.replace("  ret void", nand));
    let reduce = json!({"command": "spirvLens.reduce", "arguments": [editor.at("n|and")]});
    let mut reduced_file = || {
        let answer = editor.request("workspace/executeCommand", reduce.clone());
        answer["uri"].as_str().unwrap().strip_prefix("file://").unwrap().to_owned()
    };
    let first = reduced_file();
    std::fs::write(&first, "; mine").unwrap();
    let second = reduced_file();
    assert!(first.ends_with("/views/untitled.reduced.ll"), "{first}");
    assert!(second.ends_with("/views/untitled-2.reduced.ll"), "{second}");
    assert_eq!(std::fs::read_to_string(first).unwrap(), "; mine");
    assert!(std::fs::read_to_string(second).unwrap().contains("atomicrmw nand"));
}
