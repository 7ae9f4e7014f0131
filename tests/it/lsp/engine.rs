//! What is run when, and what an editor sees meanwhile.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::{FLOAT_ATOMIC, SAXPY};
use crate::support::editor::Editor;
use crate::support::{Folder, kernels, line_of, llc, validator};

const NAND: &str = "  %old = atomicrmw nand ptr addrspace(1) %y, i32 1 monotonic\n  ret void";

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        std::thread::sleep(Duration::from_millis(10));
        if condition() {
            return;
        }
    }
    panic!("the condition was not met within a minute");
}

#[test]
fn a_backend_fault_moves_with_its_text_and_does_not_blink() {
    let mut editor = Editor::editing(&SAXPY.replace("  ret void", NAND));
    editor.wait_for_backend();
    editor.replace("entry:", "; é\n\nentry:");
    let first = editor.diagnostics(|_| true);
    assert_eq!(
        (&first[0]["source"], editor.text_in(&first[0]["range"])),
        (&json!("llc"), NAND.lines().next().unwrap().trim())
    );
    editor.replace("nand", "and");
    assert_eq!(editor.diagnostics(|_| true), [] as [Value; 0]);
}

#[test]
fn a_withdrawn_prediction_does_not_come_back_with_each_key() {
    let folder = Folder::new();
    let patched = folder.llc_after("s/atomicrmw fadd/atomicrmw xchg/;s/float 1.0 mono/i32 1 mono/");
    // What this llc accepts it gets wrong, which a run would report.
    let mut editor = Editor::with_settings(json!({"llc": patched, "noRun": true}));
    editor.open("untitled:1", "llvm", FLOAT_ATOMIC);
    editor.diagnostics(|found| found.len() == 1);
    editor.wait_for_backend();
    editor.replace("define", "\ndefine");
    assert_eq!(editor.diagnostics(|_| true), [] as [Value; 0]);
}

#[test]
fn an_undo_or_a_comment_starts_no_process() {
    let folder = Folder::new();
    let log = folder.file("log", "");
    let counted = |name: &str, real: &Path| {
        folder.script(name, &format!("echo >> '{log}'\nexec '{}' \"$@\"", real.display()))
    };
    let mut editor = Editor::with_settings(json!({
        "llc": counted("llc", &llc(22).path),
        "spirvVal": counted("spirv-val", &validator().path),
    }));
    editor.open("untitled:1", "llvm", SAXPY);
    let mut runs_after = |old: &str, new: &str| {
        editor.replace(old, new);
        editor.wait_for_backend();
        std::fs::read(&log).unwrap().len()
    };
    let first = runs_after("fmul", "fdiv");
    let second = runs_after("fdiv", "fsub");
    assert!(second > first);
    assert_eq!(
        [runs_after("fsub", "fdiv"), runs_after("body:", "body: ; a comment\n")],
        [second, second]
    );
}

#[test]
fn an_llc_that_is_built_again_is_asked_again() {
    let folder = Folder::new();
    let mut editor =
        Editor::with_settings(json!({"llc": folder.llc_that("fmul", "kill -SEGV $$")}));
    editor.open("untitled:1", "llvm", SAXPY);
    editor.diagnostics(|found| found.iter().any(|each| each["code"] == "backend/crash"));
    editor.wait_for_backend();
    // The first look at the program only notes it.
    std::thread::sleep(Duration::from_millis(1500));
    editor.unread.clear();
    folder.llc_after("");
    editor.diagnostics(<[Value]>::is_empty);
    assert_eq!(editor.wait_for_backend()["state"], "ready");
}

#[test]
fn in_a_large_module_the_edited_function_is_checked_before_the_whole() {
    let folder = Folder::new();
    let mut editor = Editor::with_settings(
        json!({"llc": folder.llc_that("@k7(", "exec sleep 600"), "timeout": 600}),
    );
    editor.open("untitled:1", "llvm", &kernels(500));
    editor.replace(
        "%w = add i32 %v, 300",
        "%w = atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic",
    );
    let found = editor.diagnostics(|found| !found.is_empty());
    assert_eq!(found[0]["range"]["start"]["line"], line_of(&editor.text, "nand") - 1);
}

#[test]
fn in_a_large_module_hover_asks_the_backend_about_its_function() {
    let mut editor = Editor::editing(&kernels(500));
    editor.wait_for_backend();
    let has_spirv = (0..200).any(|_| editor.hover("%|w = add i32 %v, 300").contains("%w = OpIAdd"));
    assert!(
        has_spirv && editor.hover("@k300(ptr addrspace(1) %|p").contains("The backend confirms it")
    );
}

#[test]
fn settings_take_effect_at_once() {
    let mut editor = Editor::editing(SAXPY);
    assert_eq!(editor.wait_for_backend()["target"], "spirv64-unknown-unknown -O0");
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"spirvLens": {"optLevel": 2, "backend": llc(21).path}}}),
    );
    let status = editor.wait_for_backend();
    assert!(
        status["target"] == "spirv64-unknown-unknown -O2"
            && status["backend"].as_str().unwrap().starts_with("LLVM 21"),
        "{status}"
    );
}

#[test]
fn positions_count_bytes_for_an_editor_that_asks() {
    let mut editor = Editor::start(
        json!({"capabilities": {"general": {"positionEncodings": ["utf-8", "utf-16"]}}}),
    );
    assert_eq!(editor.capabilities["positionEncoding"], "utf-8");
    editor.open("untitled:1", "llvm", "@\"é😀\" = global ptr @nothing");
    let found = editor
        .diagnostics(|found| found.iter().any(|each| each["code"] == "syntax/undefined-name"));
    assert!(
        found.iter().any(
            |each| each["range"]["start"]["character"] == editor.text.find("@nothing").unwrap()
        )
    );
}

/// A server whose llc hangs, and a function that tells of each such llc whether it still runs.
fn hanging(folder: &Folder) -> (Editor, impl Fn() -> Vec<bool>) {
    let log = folder.file("pids", "");
    let llc = folder.llc_that("fmul", &format!("echo $$ >> '{log}'; exec sleep 600"));
    let mut editor = Editor::start(json!({
        "capabilities": {"window": {"workDoneProgress": true}},
        "initializationOptions": {"llc": llc, "timeout": 600},
    }));
    editor.open("untitled:1", "llvm", SAXPY);
    let is_alive = |pid: &str| {
        std::process::Command::new("kill").args(["-0", pid]).output().unwrap().status.success()
    };
    (editor, move || std::fs::read_to_string(&log).unwrap().lines().map(is_alive).collect())
}

#[test]
fn a_long_run_shows_progress_and_an_edit_ends_it() {
    let folder = Folder::new();
    let (mut editor, alive) = hanging(&folder);
    editor.wait(|message| {
        message["method"] == "$/progress" && message["params"]["value"]["kind"] == "begin"
    });
    wait_until(|| alive() == [true]);
    editor.replace("fmul", "fdiv");
    editor.wait(|message| {
        message["method"] == "$/progress" && message["params"]["value"]["kind"] == "end"
    });
    wait_until(|| alive() == [false]);
}

#[test]
fn cancelling_a_request_ends_its_process_and_no_other() {
    let folder = Folder::new();
    let (mut editor, alive) = hanging(&folder);
    wait_until(|| alive() == [true]);
    let id = editor.ask("spirvLens/passes", editor.at("f|mul"));
    wait_until(|| alive() == [true, true]);
    editor.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(editor.response(id)["error"]["code"], -32800);
    wait_until(|| alive() == [true, false]);
    assert!(editor.hover("%|px =").contains("float"));
}

#[test]
fn an_editor_that_dies_leaves_no_server_and_no_child() {
    let folder = Folder::new();
    let (mut editor, alive) = hanging(&folder);
    wait_until(|| alive() == [true]);
    editor.ask("spirvLens/passes", editor.at("f|mul"));
    wait_until(|| alive() == [true, true]);
    drop(editor.server.stdin.take());
    wait_until(|| alive() == [false, false]);
    editor.server.wait().unwrap();
}
