use serde_json::{Value, json};

use super::FLOAT_ATOMIC;
use super::navigation::MODULE;
use crate::support::editor::Editor;
use crate::support::{Folder, check};

/// With a line being typed at the end of the block `dim`.
fn typing(line: &str) -> Editor {
    Editor::editing(
        &MODULE
            .replace("  br label %done", &format!("  {}\n  br label %done", line.replace('|', ""))),
    )
}

#[test]
fn completion_knows_its_place() {
    for (line, first, absent) in [
        ("%x = getel|", "getelementptr", "float"),
        ("%x = fcmp ol|", "olt", "slt"),
        ("%x = load flo|", "float", "fadd"),
        ("%x = fadd float %|", "%part", "%result"),
        ("store i32 1, ptr addrspace(1) %|", "%field", "%3"),
        ("br label %d|", "%dim", "%dark"),
        ("%x = alloca %L|", "%Light", "%dim"),
        ("%x = load i8, ptr addrspace(3|", "3", "i8"),
        ("call void @po|", "@power", "%part"),
        ("call void @llvm.spv.thread.id|", "@llvm.spv.thread.id.i32", "@power"),
        ("%x = alloca target(\"spirv.Ev|", "spirv.Event", "i8"),
    ] {
        let found = typing(line).completions(&format!("{line}\n"));
        assert!(
            found.first().is_some_and(|each| each == first)
                && !found.iter().any(|each| each == absent),
            "{line}: {found:?}"
        );
    }
    assert_eq!(typing("; a comm|").completions("; a comm|\n"), [""; 0]);
}

#[test]
fn completing_a_builtin_declares_it() {
    let mut editor = typing("%i = call spir_func i64 @get_local_id|(i32 0)");
    let item = editor.ask_at("completion", "@get_local_id|", Value::Null)["items"][0].clone();
    editor.apply(&[item["textEdit"].clone(), item["additionalTextEdits"][0].clone()]);
    assert!(
        editor.text.contains("declare spir_func i64 @_Z12get_local_idj(i32)\n\ndefine"),
        "{}",
        editor.text
    );
    assert_eq!(check(&editor.text, &[]).errors(), []);
}

/// llc checks an intrinsic's signature where it is called.
#[test]
fn llvm_knows_each_intrinsic_as_it_is_offered() {
    let list = typing("call void @llvm.spv.|").ask_at("completion", "@llvm.spv.|", Value::Null);
    let declarations: Vec<&str> = list["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|item| item["detail"].as_str())
        .collect();
    let call = |declaration: &&str| {
        let (head, parameters) = declaration
            .trim_start_matches("declare ")
            .trim_end_matches(')')
            .split_once(" @")
            .map(|(result, rest)| (result, rest.split_once('(').unwrap()))
            .unwrap();
        let arguments = if parameters.1.is_empty() {
            String::new()
        } else {
            parameters
                .1
                .replace(", i32", " zeroinitializer, i32")
                .replace(", ptr", " zeroinitializer, ptr")
                .replace(", float", " zeroinitializer, float")
                .replace(", <", " zeroinitializer, <")
                + " zeroinitializer"
        };
        format!(
            "  call {head} @{}({})\n",
            parameters.0,
            arguments.replace("1) zeroinitializer", "1) poison")
        )
    };
    assert!(declarations.len() > 40);
    let text = format!(
        "{}\ndefine void @f() {{\n{}  ret void\n}}\n",
        declarations.join("\n"),
        declarations.iter().map(call).collect::<String>()
    );
    let assembler = crate::support::llc(22).companion("llvm-as").unwrap();
    let bitcode = crate::support::output_of(assembler.path, &["-", "-o", "-"], &text);
    let back = String::from_utf8(crate::support::output_of(
        crate::support::llc(22).companion("llvm-dis").unwrap().path,
        &["-"],
        bitcode,
    ))
    .unwrap();
    assert!(!back.contains("Unknown intrinsic"), "{back}");
}

#[test]
fn signature_help_follows_the_argument() {
    let line = "%x = call float @_Z5fractfPf(float 1.0, |";
    let help = typing(line).ask_at("signatureHelp", &format!("{line}\n"), Value::Null);
    assert_eq!(help["signatures"][0]["label"], "float @_Z5fractfPf(float, ptr)");
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!([26, 29]))
    );
}

#[test]
fn a_quick_fix_clears_its_fault() {
    let mut editor = Editor::editing(&MODULE.replace("olt float %red", "olt float %rde"));
    let fault = editor.diagnostics(|found| !found.is_empty()).remove(0);
    let page = fault["codeDescription"]["href"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert!(std::fs::read_to_string(page).unwrap().starts_with("# syntax/undefined-name"));
    let action = editor.ask_all("codeAction").remove(0);
    editor.apply(action["edit"]["changes"][&editor.uri].as_array().unwrap());
    assert_eq!(editor.text, MODULE);
    editor.diagnostics(<[Value]>::is_empty);
}

#[test]
fn a_quick_fix_can_change_the_configuration_which_is_then_read_again() {
    let folder = Folder::new();
    let mut editor = Editor::with_settings(json!({}));
    let configuration = folder.file("spirv-lens.toml", "extensions = []\n");
    editor.open(&format!("file://{}/a.ll", folder.path()), "llvm", FLOAT_ATOMIC);
    editor.diagnostics(|found| found.len() == 1);
    let action = editor.ask_all("codeAction").remove(0);
    folder.file("spirv-lens.toml", "extensions = 7");
    editor.diagnostics(|found| found.iter().any(|each| each["code"] == "backend/setup"));
    assert!(editor.hover("%|p)").contains("float"));
    folder.file(
        "spirv-lens.toml",
        action["edit"]["changes"][format!("file://{configuration}")][0]["newText"]
            .as_str()
            .unwrap(),
    );
    editor.diagnostics(<[Value]>::is_empty);
}
