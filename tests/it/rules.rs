//! The rules beside the real tools: that the tools agree with each page, and what a rule reads in
//! llc's output. What a rule says by itself is tested in `analysis/rules/tests`, with no tool.

#[path = "../../analysis/rules/tests/support/examples.rs"]
pub mod examples;

use serde_json::Value;
use spirv_lens_engine::Page;

use self::examples::examples;
use crate::support::{Folder, VULKAN, check, files_in, line_of, marked_lines, run};

fn diagnostics(path: &str, flags: &[&str]) -> Vec<Value> {
    run(&[&["check", path, "--format", "json"], flags].concat(), "").diagnostics()
}

fn is_error(diagnostic: &Value) -> bool {
    diagnostic["severity"] == "error"
}

fn number(value: &Value) -> u32 {
    value.as_u64().unwrap() as u32
}

#[test]
fn each_bad_example_has_its_fault_and_the_tools_agree() {
    let folder = Folder::new();
    let examples = examples("Bad");
    assert!(examples.len() > 45);

    for example in examples {
        let found = diagnostics(&folder.file(example.file_name, example.text), &[]);
        let context = format!("{}: {found:#?}", example.code);
        let (own, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|each| each["code"] == example.code);

        let blamed: Vec<u32> = own.iter().map(|each| number(&each["line"])).collect();
        assert_eq!(blamed, marked_lines(example.text), "{context}");
        assert!(!others.iter().any(is_error), "{context}");
        if is_error(&own[0]) && own[0]["silent"] != true {
            assert!(has_a_tools_words(&own[0]), "{context}");
        }
    }
}

fn has_a_tools_words(diagnostic: &Value) -> bool {
    let notes = diagnostic["notes"].to_string();
    diagnostic["source"] != "spirv-lens"
        || notes.contains(" (LLVM 22")
        || notes.contains(" (SPIRV-Tools")
}

#[test]
fn the_tools_accept_each_good_example() {
    let folder = Folder::new();
    for example in examples("Good") {
        let found = diagnostics(&folder.file(example.file_name, example.text), &[]);
        assert!(found.is_empty(), "{}: {found:#?}", example.code);
    }
}

/// Applies the first fix, also one that only guesses.
#[test]
fn each_fix_cures_its_example() {
    let folder = Folder::new();
    let mut cured = 0;
    for example in examples("Bad") {
        let found = diagnostics(&folder.file(example.file_name, example.text), &["--no-backend"]);
        let Some(own) = found.iter().find(|each| each["code"] == example.code) else { continue };
        let Some(edits) = own["fixes"][0]["edits"].as_array() else { continue };

        let fixed = apply(example.text, edits);
        let left = diagnostics(&folder.file(example.file_name, &fixed), &[]);
        assert!(!left.iter().any(is_error), "{}:\n{fixed}\n{left:#?}", example.code);
        cured += 1;
    }
    assert!(cured > 15);
}

/// The ASCII `text` after the edits of a fix in JSON.
fn apply(text: &str, edits: &[Value]) -> String {
    let offset = |line: &Value, column: &Value| {
        let lines_before = text.split_inclusive('\n').take(number(line) as usize - 1);
        lines_before.map(str::len).sum::<usize>() + number(column) as usize - 1
    };
    let mut replacements = Vec::new();
    for edit in edits {
        let start = offset(&edit["line"], &edit["column"]);
        let end = offset(&edit["end_line"], &edit["end_column"]);
        replacements.push((start, end, edit["text"].as_str().unwrap()));
    }
    replacements.sort();

    let mut fixed = text.to_owned();
    for (start, end, new) in replacements.into_iter().rev() {
        fixed.replace_range(start..end, new);
    }
    fixed
}

#[test]
fn explain_prints_a_page() {
    let page = Page::find("call/kernel").unwrap();
    assert_eq!(run(&["explain", "call/kernel"], "").stdout, page.text);
    run(&["explain", "call/kernal"], "").assert_refused("did you mean `call/kernel`?");
}

#[test]
fn each_case_has_one_error_on_its_line_and_its_twin_has_none() {
    let all = diagnostics("tests/cases", &[]);
    for path in files_in("tests/cases") {
        if path.extension().unwrap() == "md" {
            continue;
        }
        let name = format!("tests/cases/{}", path.file_name().unwrap().display());
        let errors: Vec<_> =
            all.iter().filter(|each| each["file"] == name && is_error(each)).collect();
        let marked = marked_lines(&std::fs::read_to_string(&path).unwrap());
        assert_eq!(errors.len(), marked.len(), "{name}: {errors:#?}");
        assert!(errors.iter().all(|error| points_to(error, marked[0])), "{name}: {errors:#?}");
    }
}

fn points_to(diagnostic: &Value, line: u32) -> bool {
    let related = diagnostic["related"].as_array().unwrap();
    diagnostic["line"] == line || related.iter().any(|place| place["line"] == line)
}

#[test]
fn a_warning_about_dead_code_stays_when_the_tools_accept_the_module() {
    let text = "
define spir_kernel void @k(ptr addrspace(2) %c) {
  %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
  ret void
}";
    assert_eq!(check(text, &[]).json()[0]["severity"], "warning");
}

#[test]
fn a_warning_about_a_mangled_name_stays_when_the_tools_accept_the_module() {
    let text = "
declare spir_func float @_Z5fractfPi(float, ptr)
define spir_kernel void @k() {
  %whole = alloca float
  %part = call spir_func float @_Z5fractfPi(float 1.5, ptr %whole)
  ret void
}";
    let found = check(text, &[]).json();
    assert_eq!(found[0]["severity"], "warning");
    assert_eq!(found[0]["fixes"][0]["title"], "Call @_Z5fractfPf");
}

/// The last note of the only diagnostic of a shader, which must be silent and on the line of `%p`.
#[track_caller]
fn note_from_the_output(body: &str) -> String {
    let text = format!("{VULKAN}{body}");
    let found = check(&text, &[]).diagnostics();
    let [only] = &found[..] else { panic!("{found:#?}") };
    assert_eq!(only["line"], line_of(&text, "%p ="), "{only:#?}");
    assert_eq!(only["silent"], true, "{only:#?}");
    only["notes"].as_array().unwrap().last().unwrap().as_str().unwrap().to_owned()
}

#[test]
fn the_output_shows_which_byte_a_dropped_index_leads_to() {
    let body = "
@g = internal addrspace(10) global { i32, i32 } zeroinitializer
define void @main() #0 {
  %p = getelementptr { i32, i32 }, ptr addrspace(10) @g, i32 1, i32 1
  store i32 1, ptr addrspace(10) %p
  ret void
}";
    assert_eq!(note_from_the_output(body), "the IR addresses byte 12, and the output byte 4");
}

#[test]
fn the_output_shows_an_index_that_is_out_of_bounds() {
    let body = "
@g = internal addrspace(10) global [2 x i32] zeroinitializer
define void @main() #0 {
  %p = getelementptr [2 x i32], ptr addrspace(10) @g, i32 1, i32 3
  store i32 1, ptr addrspace(10) %p
  ret void
}";
    assert_eq!(
        note_from_the_output(body),
        "the access chain in the output has an index that is out of bounds"
    );
}

#[test]
fn a_capability_that_no_instruction_needs_is_blamed_on_the_triple() {
    let folder = Folder::new();
    folder.file("spirv-lens.toml", "capabilities = ['Kernel']");
    let text = "; An empty module.\ntarget triple = \"spirv64\"\n";
    let found = diagnostics(&folder.file("a.ll", text), &[]);
    assert_eq!(
        found[0]["message"],
        "the module needs the capability Addresses, which the device does not have"
    );
    assert_eq!(found[0]["line"], 2);
}
