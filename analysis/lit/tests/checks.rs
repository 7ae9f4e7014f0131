use spirv_lens_lit::{Checks, Script};

const RUN: &str = "; RUN: llc %s -o - | FileCheck %s";

fn checks(text: &str) -> Checks {
    Checks::read(text, &Script::new([(0, text)].into_iter()))
}

/// The code of each dead directive in the lines after `run_line`, with the text that it marks.
fn dead(run_line: &str, lines: &str) -> Vec<String> {
    let text = format!("{run_line}\n{lines}");
    let mut all = Vec::new();
    for found in checks(&text).dead_directives() {
        let marked = &text[found.span.start as usize..found.span.end as usize];
        all.push(format!("{} {marked}", found.code));
    }
    all
}

#[test]
fn a_slip_of_the_pen_is_found() {
    assert_eq!(dead(RUN, "; CHEKC: OpReturn"), ["test/misspelt CHEKC"]);
    assert_eq!(dead(RUN, "; CHECK_NEXT: OpReturn"), ["test/misspelt CHECK_NEXT"]);
    assert_eq!(dead(RUN, "; CHECK OpReturn"), ["test/misspelt CHECK"]);
    assert_eq!(dead(RUN, "; CHECK-DAG : OpReturn"), ["test/misspelt CHECK-DAG"]);
}

#[test]
fn prose_is_no_directive() {
    let prose =
        "; Check that it returns: twice\n; CHECK that too\n; TODO: %x\n; COM: CHEKC: OpReturn";
    assert_eq!(dead(RUN, prose), [""; 0]);
}

#[test]
fn an_unused_prefix_is_said_once() {
    let lines = "; CHECK: OpLabel\n; SHADER: OpReturn\n; SHADER-NEXT: OpFunctionEnd";
    assert_eq!(dead(RUN, lines), ["test/unused-prefix SHADER"]);
    assert_eq!(dead(&format!("{RUN} --check-prefixes=CHECK,SHADER"), lines), [""; 0]);
}

#[test]
fn another_prefix_is_no_slip() {
    let run = format!("{RUN} --check-prefixes=CHECK-LLVM,CHECK-SPIRV");
    assert_eq!(dead(&run, "; CHECK-LABEL: OpReturn"), ["test/unused-prefix CHECK-LABEL"]);
    assert_eq!(dead(&run, "; CHECK-SPV-IR: OpReturn"), ["test/unused-prefix CHECK-SPV-IR"]);
}

#[test]
fn a_capture_needs_a_definition_that_its_file_check_reads() {
    let two = format!("{RUN}\n{RUN} --check-prefix OTHER");
    let lines = "; CHECK: %[[#Int:]] = OpTypeInt\n; OTHER: OpUndef %[[#Int]]";
    assert_eq!(dead(&two, lines), ["test/undefined-capture Int"]);
    assert_eq!(dead(&format!("{RUN} -DWidth=32"), "; CHECK: OpTypeInt [[Width]]"), [""; 0]);
}

#[test]
fn captures_are_told_from_patterns_and_functions() {
    let line = "; CHECK: [[A:[a-z]+]] {{[[:digit:]]}} [[#%x,B:max(C, @LINE)+1]] [[$D]] [[#]]";
    let all = checks(&format!("{RUN}\n{line}"));
    let captures = all.directives[0].captures.iter();
    let names: Vec<_> = captures.map(|each| (&*each.name, each.is_definition)).collect();
    assert_eq!(names, [("A", true), ("B", true), ("C", false), ("$D", false)]);
}

#[test]
fn captures_are_shared_by_way_of_a_third_prefix() {
    let runs = ["A,B", "C,D", "E", "B,C"].map(|list| format!("{RUN} --check-prefixes={list}"));
    let lines = "; A: [[Int:.*]]\n; D: [[Int]]\n; E: [[Int]]";
    assert_eq!(dead(&runs.join("\n"), lines), ["test/undefined-capture Int"]);

    let all = checks(&format!("{}\n{lines}", runs.join("\n")));
    assert_eq!(all.captures_around(&all.directives[0]).len(), 2);
    assert_eq!(all.read_with(&all.directives[0]).count(), 1);
}

#[test]
fn a_slip_is_found_among_many_prefixes() {
    let names = ["SPIRV", "SHADER", "KERNEL", "LOGICAL", "PHYSICAL", "ERROR", "VULKAN", "OPENCL"];
    let prefixes = names.map(|name| format!("CHECK-{name}"));
    let run = format!("{RUN} --check-prefixes={}", prefixes.join(","));
    for meant in prefixes.iter().flat_map(|prefix| [prefix.clone(), format!("{prefix}-LABEL")]) {
        for place in 1..meant.len() {
            let mut typed = meant.clone();
            typed.replace_range(place..=place, "Z");
            let found = checks(&format!("{run}\n; {typed}: OpReturn")).dead_directives();
            assert!(found[0].message.ends_with(&format!("did you mean `{meant}`?")), "{typed}");
        }
    }
}
