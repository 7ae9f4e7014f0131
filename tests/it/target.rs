//! Where the target comes from.

use expect_test::expect;
use serde_json::Value;

use crate::support::{Folder, check, run};

const EMPTY: &str = "define spir_func void @f() {\n  ret void\n}\n";

/// The flags that llc gets for `head` followed by a function.
fn flags(folder: &Folder, head: &str, options: &[&str]) -> String {
    let path = folder.file("deep/a.ll", format!("{head}\n{EMPTY}"));
    let ran = run(&[&["diff", &path], options].concat(), "");
    let Some(heading) = ran.stdout.lines().next() else { panic!("{ran:?}") };
    let (_, flags) = heading.split_once(": llc ").unwrap();
    flags.to_owned()
}

#[test]
fn option_then_run_line_then_triple_then_configuration() {
    let folder = Folder::new();
    assert_eq!(flags(&folder, "", &[]), "-mtriple=spirv64 -O0");
    folder.file(
        "spirv-lens.toml",
        "triple = 'spirv32'\nopt-level = 1\nextensions = ['SPV_KHR_bfloat16']",
    );
    assert_eq!(flags(&folder, "", &[]), "-mtriple=spirv32 -O1 --spirv-ext=+SPV_KHR_bfloat16");
    let triple = "target triple = \"spir64-unknown-unknown\"";
    assert!(flags(&folder, triple, &[]).starts_with("-mtriple=spirv64-unknown-unknown -O1"));
    let run_line = format!(
        "; RUN: llc -O2 \\\n; RUN:  -mtriple=spirv64v1.3 --spirv-ext=all %s | FileCheck %s -O3\n{triple}"
    );
    assert_eq!(flags(&folder, &run_line, &[]), "-mtriple=spirv64v1.3 -O2 --spirv-ext=all");
    assert_eq!(
        flags(&folder, &run_line, &["--triple", "spirv32", "-O0"]),
        "-mtriple=spirv32 -O0 --spirv-ext=all"
    );
}

#[test]
fn a_run_line_passes_only_allowed_flags() {
    let line = "; RUN: llc -load=x.so @file -o out -time-trace-file=t --spirv-emit-op-names %s";
    assert_eq!(flags(&Folder::new(), line, &[]), "-mtriple=spirv64 -O2 --spirv-emit-op-names");
}

#[test]
fn a_run_line_is_read_however_it_is_written() {
    let wanted = "-mtriple=spirv32 -O1 --spirv-ext=+SPV_KHR_bfloat16";
    for head in [
        "; DEFINE: %{ext} = --spirv-ext=+SPV_KHR_bfloat16\n\
         ; DEFINE: %{llc} = llc -O1 -mtriple=spirv32 %{ext}\n; RUN: %{llc} %s",
        "; RUN: cat %s|llc -O1 -march=spirv32 --spirv-ext=+SPV_KHR_bfloat16|FileCheck %s",
        "; RUN: cd %t && llc -O 1 -mtriple spirv32 -spirv-ext +SPV_KHR_bfloat16 <%s",
        "; RUN: %clang_cc1 -triple spirv32 -O1 -mllvm --spirv-ext=+SPV_KHR_bfloat16 -x ir -S %s",
    ] {
        assert_eq!(flags(&Folder::new(), head, &[]), wanted, "{head}");
    }
}

#[test]
fn a_run_line_without_a_level_means_that_of_llc() {
    let line = "; RUN: llc -mtriple=spirv64 %s";
    assert_eq!(flags(&Folder::new(), line, &[]), "-mtriple=spirv64 -O2");
}

#[test]
fn opt_and_the_translator_give_their_targets() {
    let opt = "; RUN: opt -S -O3 -mtriple=spirv32 %s";
    assert_eq!(flags(&Folder::new(), opt, &[]), "-mtriple=spirv32 -O0");
    let translator = "; RUN: llvm-spirv %t.bc --spirv-ext=+all";
    assert_eq!(flags(&Folder::new(), translator, &[]), "-mtriple=spirv64 -O0 --spirv-ext=all");
}

#[test]
fn each_dropped_flag_has_a_note() {
    let text = format!(
        "; RUN: llc -O0 -load=x.so @file %flags -o out %s | spirv-val --max-id-bound=9\n{EMPTY}"
    );
    let diagnostics = check(&text, &[]).diagnostics();
    let said: Vec<String> =
        diagnostics.iter().map(|it| format!("{}: {}\n", it["severity"], it["message"])).collect();
    expect![[r#"
        "note": "the file is checked without `-load=x.so`"
        "note": "the file is checked without `@file`"
        "note": "the file is checked without `%flags`"
        "note": "the file is checked without `--max-id-bound=9`"
    "#]]
    .assert_eq(&said.concat());
}

#[test]
fn the_translator_gets_all_extensions_in_its_own_spelling() {
    let kernel = "target triple = \"spir64\"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %old = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
          ret void
        }";
    let ran = run(&["diff", "-", "--backend", "llvm-spirv", "--spirv-ext", "all"], kernel);
    assert!(
        ran.stdout.contains("--spirv-ext=+all") && ran.stdout.contains("OpAtomicFAddEXT"),
        "{ran:?}"
    );
}

#[test]
fn a_vulkan_triple_without_a_version_is_validated_for_vulkan() {
    // Only Vulkan demands that a variable in this storage class be a block with a binding.
    let shader = "target triple = \"spirv-unknown-vulkan-compute\"
        @data = external hidden addrspace(11) global i32
        define void @main() #0 {
          store i32 1, ptr addrspace(11) @data
          ret void
        }
        attributes #0 = { \"hlsl.numthreads\"=\"1,1,1\" \"hlsl.shader\"=\"compute\" }";
    assert_eq!(check(shader, &[]).error_lines(), [2]);
    assert!(check(shader, &["--target-env", "spv1.6"]).errors().is_empty());
}

/// Its second member is aligned only as the scalar layout asks.
const PACKED_BLOCK: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpMemberDecorate %block 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%float4 = OpTypeVector %float 4
%block = OpTypeStruct %float %float4
%pointer = OpTypePointer StorageBuffer %block
%data = OpVariable %pointer StorageBuffer
%main = OpFunction %void None %action
%entry = OpLabel
OpReturn
OpFunctionEnd
"#;

#[test]
fn a_validator_flag_comes_from_an_option_or_the_configuration() {
    let folder = Folder::new();
    let file = folder.file("a.spvasm", PACKED_BLOCK);
    let check_with =
        |flags: &[&str]| run(&[&["check", &file, "--target-env", "vulkan1.3"], flags].concat(), "");
    assert_eq!(check_with(&[]).status, 1);
    assert_eq!(check_with(&["--validator-flag", "--scalar-block-layout"]).status, 0);
    check_with(&["--validator-flag=--no-such"]).assert_refused("refuses `--no-such`");

    folder.file("spirv-lens.toml", "validator-flags = ['--scalar-block-layout']");
    assert_eq!(check_with(&[]).status, 0);
    folder.file("spirv-lens.toml", "validator-flags = ['/etc/passwd']");
    check_with(&[]).assert_refused("`/etc/passwd`");
}

#[test]
fn an_argument_for_llc_comes_only_from_the_user() {
    let folder = Folder::new();
    let given = flags(&folder, "", &["--llc-arg", "-disable-lsr", "--llc-arg=-time-passes"]);
    assert_eq!(given, "-mtriple=spirv64 -O0 -disable-lsr -time-passes");
    check(EMPTY, &["--llc-arg", "-no-such"]).assert_refused("-no-such");

    folder.file("spirv-lens.toml", "llc-args = ['-load=x.so']");
    run(&["check", folder.path()], "").assert_refused("unknown field `llc-args`");
}

#[test]
fn another_target_gets_syntax_checks_only() {
    let text = "target triple = \"x86_64-linux-gnu\"\ndefine void @f(<5 x i8> %v) {\n  ret void\n}";
    let ran = check(text, &[]);
    assert_eq!(ran.status, 0);
    assert_eq!(ran.json()[0]["code"], "backend/other-target");
    expect!["this file is for `x86_64-linux-gnu`, so only its syntax is checked"]
        .assert_eq(ran.json()[0]["message"].as_str().unwrap());
    expect![[r#"
        line 2: <5 x i8> %v
          error[type/vector-size]: `<5 x i8>` is not a SPIR-V vector: kernels allow 2, 3, 4, 8 or 16 components
    "#]].assert_eq(&check(text, &["--triple", "spirv64"]).problems_in(text));
}

#[test]
fn a_bad_configuration_is_refused_with_its_line() {
    let folder = Folder::new();
    let file = folder.file("a.ll", EMPTY);
    for (configuration, cause) in
        [("\nllc = 'evil'", "line 2: unknown field `llc`"), ("version = 9", "format version 9")]
    {
        folder.file("spirv-lens.toml", configuration);
        run(&["check", &file, "--no-backend"], "").assert_refused(cause);
    }
}

#[test]
fn the_schema_describes_the_keys_that_are_read() {
    let schema = include_str!("../../editors/vscode/spirv-lens.schema.json");
    let schema: Value = serde_json::from_str(schema).unwrap();
    let keys = schema["properties"].as_object().unwrap();
    let folder = Folder::new();
    folder.file("a.ll", "");
    let check_under = |configuration: &str| {
        folder.file("spirv-lens.toml", configuration);
        run(&["check", folder.path(), "--no-backend"], "")
    };

    let mut examples = String::new();
    for (key, about) in keys {
        if let Some(example) = about["examples"].get(0) {
            examples += &format!("{key} = {example}\n");
        }
    }
    assert_eq!(check_under(&examples).status, 0);

    // The refusal of an unknown key lists the known ones, each in backticks.
    let refusal = check_under("other = 1").stderr;
    let (_, list) = refusal.split_once("expected").unwrap();
    let mut known: Vec<&str> = list.split('`').skip(1).step_by(2).collect();
    known.sort_unstable();
    let mut described: Vec<&str> = keys.keys().map(String::as_str).collect();
    described.sort_unstable();
    assert_eq!(known, described);
}
