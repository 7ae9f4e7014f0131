//! What `reduce`, `compare` and `--fix` make of running the code, and which commands run none.

use std::fs;

use expect_test::expect;

use crate::support::{Folder, MISCOMPILED, Ran, VULKAN, check, clang, kernels, line_of, run};

/// What `reduce` prints between the three lines that name the tools and the checks for FileCheck.
#[track_caller]
fn reduced(text: &str, flags: &[&str], code: &str) -> String {
    let ran = run(&[&["reduce", "-"], flags].concat(), text);
    assert_eq!(ran.status, 0, "{ran:?}");
    let codes: Vec<String> =
        check(&ran.stdout, &[]).errors().into_iter().map(|(_, code)| code).collect();
    assert_eq!(codes, [code], "{}", ran.stdout);
    let (module, _) = ran.stdout.split_once("\n; This is the wrong output").unwrap();
    module.split_inclusive('\n').skip(3).collect()
}

#[test]
fn reduce_keeps_a_difference_on_its_instruction() {
    let text = kernels(2)
        + "define spir_kernel void @signs(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %is_negative = fcmp olt float %x, 0.0
  %sign = sitofp i1 %is_negative to float
  %scaled = fmul float %sign, %x
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %scaled, ptr addrspace(1) %to
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}
";
    expect![[r#"
        ; with %is_negative = true the IR leaves -1.0 in %to[0], and the SPIR-V 1.0

        define spir_kernel void @signs(ptr addrspace(1) %to, i1 %is_negative) {
        entry:
          %sign = sitofp i1 %is_negative to float
          store float %sign, ptr addrspace(1) %to
          ret void
        }
    "#]]
    .assert_eq(&reduced(&text, &[], "miscompile/value"));
    run(&["reduce", "-", "--no-run"], &text).assert_refused("nothing to reduce");
}

#[test]
fn reduce_keeps_the_difference_that_confirms_a_rule() {
    let text = "@g = internal global i32 5
define internal spir_func i32 @get() noinline {
  %v = load i32, ptr @g
  ret i32 %v
}
define spir_kernel void @k(i32 %a, ptr addrspace(1) %out) {
  %twice = add i32 %a, %a
  store i32 %twice, ptr @g
  %r = call spir_func i32 @get()
  store i32 %r, ptr addrspace(1) %out
  ret void
}
";
    expect![[r#"
        ; with %twice = 0 the IR leaves 0 in %out[0], and the SPIR-V 5

        @g = internal global i32 5

        define internal spir_func i32 @get() {
        bb.0:
          %v = load i32, ptr @g
          ret i32 %v
        }

        define spir_kernel void @k(ptr addrspace(1) %out, i32 %twice) {
        bb.0:
          store i32 %twice, ptr @g
          %r = call spir_func i32 @get()
          store i32 %r, ptr addrspace(1) %out
          ret void
        }
    "#]]
    .assert_eq(&reduced(text, &[], "global/default-address-space"));
}

#[test]
fn reduce_takes_a_function_that_is_one_of_too_many_to_explain() {
    let text: String = (0..11).map(|n| MISCOMPILED.replace("@k", &format!("@k{n}"))).collect();
    let line = line_of(&text, "@k10");
    assert_eq!(check(&text, &[]).error_lines().last(), Some(&line));
    let small = reduced(&text, &["--line", &line.to_string()], "miscompile/value");
    assert!(small.contains("@k10") && small.matches("define").count() == 1, "{small}");
}

#[test]
fn compare_says_which_backend_miscompiles() {
    let folder = Folder::new();
    let patched =
        folder.llc_after("s/sitofp i1 %less to float/select i1 %less, float -1.0, float 0.0/");
    let verdicts = |flags: &[&str]| {
        let arguments =
            [&["compare", "-", "--format", "json", "--backend", &patched], flags].concat();
        let backends = run(&arguments, MISCOMPILED).json()[0]["backends"].clone();
        [0, 1].map(|side| backends[side]["verdict"].as_str().unwrap().to_owned())
    };
    assert_eq!(verdicts(&[]), ["miscompiles", "valid"]);
    assert_eq!(verdicts(&["--no-run"]), ["valid", "valid"]);

    let printed = run(&["compare", "-", "--backend", &patched], MISCOMPILED).stdout;
    assert!(printed.contains("miscompiles  line 3: `sitofp i1 true"), "{printed}");
}

#[test]
fn the_commands_that_only_show_run_nothing() {
    assert_eq!(run(&["check", "-"], MISCOMPILED).status, 1);
    for command in ["diff", "types", "passes"] {
        assert_eq!(run(&[command, "-"], MISCOMPILED).status, 0, "{command}");
    }
}

fn fixed(text: &str, flags: &[&str]) -> (String, Ran) {
    let folder = Folder::new();
    let path = folder.file("a.ll", text);
    let ran = run(&[&["check", "--fix", &path], flags].concat(), "");
    (fs::read_to_string(path).unwrap(), ran)
}

/// With no data layout in the file, the rules have the second vector start at byte 16. For
/// LLVM 23 it starts at byte 12, so only the fix for byte 4 is right there.
#[test]
fn a_fix_after_which_the_ir_runs_differently_is_refused() {
    let text = format!(
        "{VULKAN}@g = internal addrspace(10) global [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>]
define spir_func i32 @get() {{
  %near = getelementptr i8, ptr addrspace(10) @g, i32 4
  %far = getelementptr i8, ptr addrspace(10) @g, i32 20
  %a = load i32, ptr addrspace(10) %near
  %b = load i32, ptr addrspace(10) %far
  %sum = add i32 %a, %b
  ret i32 %sum
}}
define void @main() #0 {{
  ret void
}}
"
    );
    let clang = clang(23).path;
    let llvm_23 = ["--backend", clang.to_str().unwrap()];
    let untyped = |text: &str| text.matches("getelementptr i8").count();

    let (after, ran) = fixed(&text, &llvm_23);
    assert_eq!(untyped(&after), 1, "{ran:?}");
    assert!(after.contains("%far = getelementptr i8"), "{after}");
    let refusal = ran.stderr.lines().find(|line| line.contains("is not applied"));
    expect![[r#"line 6: "Rewrite as a typed getelementptr" is not applied, because it would change what `@get` does: the result would be 7 and not 8"#]].assert_eq(refusal.unwrap().split_once("a.ll: ").unwrap().1);

    assert_eq!(untyped(&fixed(&text, &[]).0), 0);
}

#[test]
fn a_miscompile_that_a_fix_only_uncovers_is_not_held_against_it() {
    let refused = "  %a8 = alloca i32, i32 8\n  store volatile i32 0, ptr %a8\n  ret void";
    let text = MISCOMPILED.replace("  ret void", refused);
    let (after, ran) = fixed(&text, &[]);
    assert_eq!(after, text.replace("i32, i32 8", "[8 x i32]"), "{ran:?}");
    assert!(ran.status == 1 && ran.stdout.contains("miscompile/value"), "{ran:?}");
}
