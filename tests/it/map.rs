//! The source map: which line of IR each row of `diff` comes from.

use std::process::Command;

use serde_json::Value;

use crate::support::{LLVM_VERSIONS, Ran, line_of, llc, run};

fn rows(major: u32, text: &str, flags: &[&str]) -> Vec<Value> {
    let llc = llc(major).path;
    let ran = run(
        &[&["diff", "-", "--format", "json", "--llc", llc.to_str().unwrap()], flags].concat(),
        text,
    );
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(ran.json()["backend"].as_str().unwrap().starts_with(&format!("LLVM {major}.")));
    ran.json()["spirv"].as_array().unwrap().clone()
}

/// Each link is a text in the SPIR-V, a text in the IR, and an origin. Asserts that the first row
/// with the one is linked to the first line with the other.
#[track_caller]
fn assert_links(text: &str, links: &[(&str, &str, &str)]) {
    for major in LLVM_VERSIONS {
        let rows = rows(major, text, &[]);
        for (spirv, ir, origin) in links {
            let row = rows.iter().find(|row| row["readable"].as_str().unwrap().contains(spirv));
            let row = row.unwrap_or_else(|| panic!("LLVM {major} has no `{spirv}`: {rows:#?}"));
            assert_eq!(row["line"], line_of(text, ir), "LLVM {major}: {row}");
            assert_eq!(row["origin"], *origin, "LLVM {major}: {row}");
        }
    }
}

const SAXPY: &str = include_str!("../../samples/saxpy.ll");

#[test]
fn instructions_types_and_capabilities() {
    assert_links(
        SAXPY,
        &[
            ("%scaled = OpFMul %f32 %a %vx", "%scaled = fmul", "exact"),
            ("OpBranchConditional %inside %body %done", "br i1", "exact"),
            ("OpStore", "store float", "exact"),
            ("OpTypeBool", "icmp", "module"),
            ("OpCapability Int64", "define", "module"),
            ("BuiltIn GlobalInvocationId", "%i = call", "module"),
        ],
    );
}

#[test]
fn the_rows_are_the_untagged_output() {
    for major in LLVM_VERSIONS {
        let plain = Ran::of(Command::new(llc(major).path).args(["-O0", "-o", "-"]), SAXPY).stdout;
        let rows = rows(major, SAXPY, &[]);
        let ours = rows.iter().map(|row| row["text"].as_str().unwrap());
        assert_eq!(opcodes(ours), opcodes(plain.lines()));
    }
}

fn opcodes<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("Op"))).collect()
}

#[test]
fn an_inserted_cast_and_an_unnamed_variable_are_inferred() {
    let text = "
define spir_kernel void @k() {
  %1 = alloca i32
  store volatile i32 1, ptr %1
  store volatile float 1.0, ptr %1
  ret void
}";
    assert_links(
        text,
        &[("OpVariable", "alloca", "inferred"), ("OpBitcast", "float 1.0", "inferred")],
    );
}

#[test]
fn a_function_that_the_backend_clones_or_writes() {
    let text = "
define spir_func i32 @first({ i32, i32 } %pair) {
  %a = extractvalue { i32, i32 } %pair, 0
  %b = mul i32 %a, %a
  ret i32 %b
}
define spir_func i32 @swap(i32 %x) {
  %y = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %y
}";
    assert_links(
        text,
        &[("OpIMul", "%b = mul", "exact"), ("OpShiftLeftLogical", "%y = call", "inferred")],
    );
}

#[test]
fn one_function_comes_with_what_it_uses() {
    let text = "
define spir_func float @a(float %x) {
  ret float %x
}
define spir_func double @b(double %x) {
  ret double %x
}";
    let shown = format!("{:?}", rows(22, text, &["--function", "b"]));
    assert!(shown.contains("OpCapability Float64") && shown.contains("OpTypeFloat 64"), "{shown}");
    assert!(!shown.contains("OpTypeFloat 32"), "{shown}");
    run(&["diff", "-", "--function", "c"], text).assert_refused("no function `@c`");
}
