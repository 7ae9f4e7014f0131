//! Runs the examples on each rule's page, and the one-fault cases.

use serde_json::Value;
use spirv_lens_engine::{PAGES, Page};

use crate::support::{Folder, VULKAN, check, files_in, marked_lines, run};

/// The code blocks under a heading, each with the extension of its language.
fn examples(page: &Page, heading: &str) -> Vec<(&'static str, &'static str)> {
    let sections = page.text.split("\n## ").filter(|section| section.starts_with(heading));
    let blocks = sections.flat_map(|section| section.split("```").skip(1).step_by(2));
    blocks
        .map(|block| block.split_once('\n').unwrap())
        .map(|(language, text)| (if language == "llvm" { "ll" } else { language }, text))
        .collect()
}

fn diagnostics(path: &str, flags: &[&str]) -> Vec<Value> {
    run(&[&["check", path, "--format", "json"], flags].concat(), "").diagnostics()
}

#[test]
fn each_bad_example_has_its_fault_and_the_tools_agree() {
    let (folder, mut count) = (Folder::new(), 0);
    for (page, (extension, text)) in PAGES
        .iter()
        .flat_map(|page| examples(page, "Bad").into_iter().map(move |each| (page, each)))
    {
        let path = folder.file(&format!("bad.{extension}"), text);
        let is_built_in = !page.code.starts_with("backend/") && page.code != "syntax/verifier";
        for flags in [&[][..], &["--no-backend"]].into_iter().take(1 + usize::from(is_built_in)) {
            let found = diagnostics(&path, flags);
            let context = format!("{} {flags:?}: {found:#?}", page.code);
            let own: Vec<_> = found.iter().filter(|each| each["code"] == page.code).collect();
            assert_eq!(
                own.iter().map(|each| each["line"].as_u64().unwrap() as u32).collect::<Vec<_>>(),
                marked_lines(text),
                "{context}"
            );
            assert!(
                found.iter().all(|each| each["code"] == page.code || each["severity"] != "error"),
                "{context}"
            );
            let is_confirmed = own[0]["source"] != "spirv-lens"
                || own[0]["notes"].to_string().contains(" (LLVM 22")
                || own[0]["notes"].to_string().contains(" (SPIRV-Tools");
            assert!(
                !flags.is_empty()
                    || is_confirmed
                    || own[0]["silent"] == true
                    || own[0]["severity"] != "error",
                "{context}"
            );
        }
        count += 1;
    }
    assert!(count > 45);
}

#[test]
fn each_good_example_is_clean() {
    let folder = Folder::new();
    for (page, (extension, text)) in PAGES
        .iter()
        .flat_map(|page| examples(page, "Good").into_iter().map(move |each| (page, each)))
    {
        for flags in [&[][..], &["--no-backend"]] {
            assert_eq!(
                diagnostics(&folder.file(&format!("good.{extension}"), text), flags),
                [] as [Value; 0],
                "{} {flags:?}",
                page.code
            );
        }
    }
}

/// Applies the first fix, also one that only guesses.
#[test]
fn each_fix_cures_its_example() {
    let (folder, mut count) = (Folder::new(), 0);
    for (page, (extension, text)) in PAGES
        .iter()
        .flat_map(|page| examples(page, "Bad").into_iter().map(move |each| (page, each)))
    {
        let name = format!("fixed.{extension}");
        let found = diagnostics(&folder.file(&name, text), &["--no-backend"]);
        let Some(edits) = found
            .iter()
            .find(|each| each["code"] == page.code)
            .and_then(|own| own["fixes"][0]["edits"].as_array())
        else {
            continue;
        };
        let offset = |line: &Value, column: &Value| {
            text.split_inclusive('\n')
                .take(line.as_u64().unwrap() as usize - 1)
                .map(str::len)
                .sum::<usize>()
                + column.as_u64().unwrap() as usize
                - 1
        };
        let mut edits: Vec<_> = edits
            .iter()
            .map(|edit| {
                (
                    offset(&edit["line"], &edit["column"]),
                    offset(&edit["end_line"], &edit["end_column"]),
                    edit["text"].as_str().unwrap(),
                )
            })
            .collect();
        edits.sort();
        let mut fixed = text.to_owned();
        edits.into_iter().rev().for_each(|(start, end, new)| fixed.replace_range(start..end, new));
        let left = diagnostics(&folder.file(&name, &fixed), &[]);
        assert!(
            left.iter().all(|each| each["severity"] != "error"),
            "{}:\n{fixed}\n{left:#?}",
            page.code
        );
        count += 1;
    }
    assert!(count > 15);
}

#[test]
fn the_docs_list_every_page_and_explain_prints_it() {
    for page in PAGES {
        assert!(page.text.starts_with(&format!("# {}\n", page.code)));
        let row = format!("(../analysis/rules/pages/{}.md) | {} |", page.code, page.summary());
        assert!(include_str!("../../docs/rules.md").contains(&row), "{row}");
    }
    assert_eq!(
        run(&["explain", "call/kernel"], "").stdout,
        Page::find("call/kernel").unwrap().text
    );
    run(&["explain", "call/kernal"], "").assert_refused("did you mean `call/kernel`?");
}

#[test]
fn each_case_has_one_error_on_its_line_and_its_twin_has_none() {
    let all = diagnostics("tests/cases", &[]);
    for path in files_in("tests/cases").into_iter().filter(|path| path.extension().unwrap() != "md")
    {
        let name = format!("tests/cases/{}", path.file_name().unwrap().display());
        let errors: Vec<_> =
            all.iter().filter(|each| each["file"] == name && each["severity"] == "error").collect();
        let marked = marked_lines(&std::fs::read_to_string(&path).unwrap());
        let blames = |error: &&Value| {
            error["line"] == marked[0]
                || error["related"].as_array().unwrap().iter().any(|each| each["line"] == marked[0])
        };
        assert!(errors.len() == marked.len() && errors.iter().all(blames), "{name}: {errors:#?}");
    }
}

#[test]
fn all_faults_show_at_once_with_no_tool() {
    let text = "
define spir_kernel void @k(ptr addrspace(2) %c, ptr addrspace(1) %p) {
  %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4) ; fault
  %v = load volatile i32, ptr addrspace(4) %g
  %s = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic ; fault
  %t = add i32 %v, ; fault
  store i128 1, ptr addrspace(1) %p ; fault
  store i128 2, ptr addrspace(1) %p
  %u = fadd i32 %v, %v ; fault
  ret i32 0 ; fault
}";
    assert_eq!(check(text, &["--no-backend"]).error_lines(), marked_lines(text));
}

#[test]
fn a_fault_in_dead_code_is_a_warning() {
    let text = "define spir_kernel void @k(ptr addrspace(2) %c) {\n  %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)\n  ret void\n}";
    for flags in [&[][..], &["--no-backend"]] {
        assert_eq!(check(text, flags).json()[0]["severity"], "warning");
    }
}

#[test]
fn a_path_has_the_names_from_debug_info() {
    let text = r#"
%struct.Light = type { float, i32 }
%struct.Scene = type { i32, [4 x %struct.Light] }
@scene = internal addrspace(10) global %struct.Scene zeroinitializer
define void @main() #0 {
  store i32 1, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @scene, i32 24)
  ret void
}
!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "Scene")
!1 = !DIDerivedType(tag: DW_TAG_member, name: "lights", scope: !0, baseType: null, offset: 32)
!2 = !DICompositeType(tag: DW_TAG_structure_type, name: "Light")
!3 = !DIDerivedType(tag: DW_TAG_member, name: "colour", scope: !2, baseType: null, offset: 32)"#;
    let found = check(&format!("{VULKAN}{text}"), &["--no-backend"]).json();
    assert_eq!(
        found[0]["message"],
        "byte offset 24 is `.lights[2].colour` (`i32`) of `@scene` (`%struct.Scene`)"
    );
}

#[test]
fn a_name_that_disagrees_with_the_deduced_pointee_is_a_warning() {
    let text = "
declare spir_func float @_Z5fractfPi(float, ptr)
define spir_kernel void @k() {
  %whole = alloca float
  %part = call spir_func float @_Z5fractfPi(float 1.5, ptr %whole)
  ret void
}";
    let found = check(text, &[]).json();
    assert_eq!(
        (&found[0]["severity"], &found[0]["fixes"][0]["title"]),
        (&"warning".into(), &"Call @_Z5fractfPf".into())
    );
}
