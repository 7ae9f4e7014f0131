//! Explaining by experiment, and going on past spirv-val's first error.

use serde_json::Value;

use crate::support::{Folder, check, line_of, llc, run};

/// A module that computes `%r` of `%a` and `%b` by `instruction`, and keeps it.
fn module(is_shader: bool, ty: &str, result: &str, instruction: &str) -> String {
    let (triple, space, entry) = if is_shader {
        let attributes = r#""hlsl.shader"="compute" "hlsl.numthreads"="1,1,1""#;
        ("spirv1.6-unknown-vulkan1.3-compute", 10, format!("void @main() {attributes}"))
    } else {
        ("spirv64", 1, "spir_kernel void @main()".to_owned())
    };
    format!(
        "target triple = \"{triple}\"
         @in = internal addrspace({space}) global {ty} zeroinitializer
         @out = internal addrspace({space}) global {result} zeroinitializer
         define internal spir_func {result} @f({ty} %a, {ty} %b) {{
           {instruction}
           ret {result} %r
         }}
         define {entry} {{
           %a = load {ty}, ptr addrspace({space}) @in
           %r = call spir_func {result} @f({ty} %a, {ty} %a)
           store {result} %r, ptr addrspace({space}) @out
           ret void
         }}\n"
    )
}

fn only_error(text: &str, flags: &[&str]) -> Value {
    let mut found = check(text, flags).diagnostics();
    found.retain(|each| each["severity"] == "error");
    assert_eq!(found.len(), 1, "{text}\n{found:#?}");
    found.remove(0)
}

fn remedies(error: &Value) -> Vec<&str> {
    error["remedies"].as_array().unwrap().iter().map(|each| each.as_str().unwrap()).collect()
}

/// `--fix` applies only what has run the same, and the result has to be clean.
#[track_caller]
fn fixed(text: &str) -> String {
    let folder = Folder::new();
    let path = folder.file("k.ll", text);
    let ran = run(&["check", "--fix", &path], "");
    assert_eq!(ran.status, 0, "{text}\n{}", ran.stdout);
    let fixed = std::fs::read_to_string(path).unwrap();
    assert_ne!(fixed, text);
    fixed
}

#[test]
fn each_expansion_of_an_integer_intrinsic_runs_the_same() {
    let unary =
        ["ctpop.i64", "ctpop.i16", "bitreverse.i64", "bitreverse.i16", "bswap.i32", "bswap.i16"];
    let binary = ["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat"];
    for name in unary {
        let ty = &name[name.len() - 3..];
        fixed(&module(true, ty, ty, &format!("%r = call {ty} @llvm.{name}({ty} %a)")));
    }
    let mut calls = binary.map(|name| format!("@llvm.{name}.i32(i32 %a, i32 %b)")).to_vec();
    calls.extend(["ctlz", "cttz"].map(|name| format!("@llvm.{name}.i32(i32 %a, i1 false)")));
    calls.extend(["fshl", "fshr"].map(|name| format!("@llvm.{name}.i32(i32 %a, i32 77, i32 %b)")));
    for call in calls {
        fixed(&module(true, "i32", "i32", &format!("%r = call i32 {call}")));
    }
}

#[test]
fn each_expansion_of_a_float_intrinsic_runs_the_same() {
    for name in ["minimumnum", "maximumnum", "copysign"] {
        let call = format!("%r = call float @llvm.{name}.f32(float %a, float %b)");
        fixed(&module(true, "float", "float", &call));
    }
    fixed(&module(false, "float", "float", "%r = call float @llvm.canonicalize.f32(float %a)"));
    fixed(&module(false, "float", "i64", "%r = call i64 @llvm.llrint.i64.f32(float %a)"));
}

#[test]
fn a_vector_is_expanded_lane_by_lane() {
    let call = "%r = call <2 x i64> @llvm.ctpop.v2i64(<2 x i64> %a)";
    let text = fixed(&module(true, "<2 x i64>", "<2 x i64>", call));
    assert_eq!(text.matches("@llvm.ctpop.i32").count(), 4, "{text}");
}

#[test]
fn a_kernel_calls_the_builtin_of_opencl() {
    let call = "%r = call float @llvm.ldexp.f32.i32(float %a, i32 3)";
    let text = fixed(&module(false, "float", "float", call));
    assert!(text.contains("%r = call spir_func float @_Z5ldexpfi(float %a, i32 3)"), "{text}");
}

fn atomics(operations: &[&str]) -> String {
    let line = |(index, operation)| {
        format!("  %old{index} = atomicrmw {operation} ptr addrspace(1) %p, i32 %x monotonic\n")
    };
    let lines: String = operations.iter().enumerate().map(line).collect();
    format!("define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {{\n{lines}  ret void\n}}\n")
}

#[test]
fn each_fault_of_a_file_gets_its_own_remedy() {
    let text = atomics(&["nand", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"]);
    let errors = check(&text, &[]).diagnostics();
    assert_eq!(errors.len(), 5);
    for error in &errors {
        assert_eq!(remedies(error)[0], "expand it into simpler instructions; the IR runs the same");
        assert_eq!(error["fixes"][0]["keeps_meaning"], true);
    }
}

#[test]
fn two_faults_of_one_kind_are_both_fixed() {
    let text = fixed(&atomics(&["nand", "nand"]));
    assert_eq!(text.matches("define ").count(), 2, "{text}");
}

#[test]
fn a_change_that_may_alter_the_meaning_is_only_offered() {
    let text = module(true, "double", "double", "%r = call double @llvm.sin.f64(double %a)");
    let error = only_error(&text, &[]);
    assert_eq!(remedies(&error)[0], "compute it in 32 bits; that may change what it does");
    assert_eq!(error["fixes"][0]["keeps_meaning"], false);
}

#[test]
fn a_validator_flag_is_named_with_its_feature() {
    let error =
        only_error(&module(true, "i64", "i64", "%r = call i64 @llvm.ctpop.i64(i64 %a)"), &[]);
    let wanted = "it is valid on a device with the feature maintenance9: \
                  --validator-flag=--allow-vulkan-32-bit-bitwise";
    assert!(remedies(&error).contains(&wanted), "{error:#}");
}

/// `flags` are what makes the stand-in for llc succeed.
fn remedies_if_it_needs(flags: &str) -> String {
    let folder = Folder::new();
    let real = llc(22).path.display().to_string();
    let script = format!(
        r#"case "$*" in *{flags}*|*--version*) exec {real} "$@";; esac
           input=$(cat)
           case "$input" in *4711*) echo "LLVM ERROR: no way" >&2; exit 1;; esac
           printf '%s\n' "$input" | {real} "$@""#
    );
    let text = module(false, "i32", "i32", "%r = add i32 %a, 4711");
    remedies(&only_error(&text, &["--llc", &folder.script("llc", &script)])).join("\n")
}

#[test]
fn other_levels_versions_and_backends_are_tried() {
    let found = remedies_if_it_needs("-O2");
    assert!(found.contains("it compiles at -O2") && !found.contains("--triple"), "{found}");
    assert!(found.contains("it compiles with --backend: ") && found.contains("LLVM 21"), "{found}");
    let found = remedies_if_it_needs("v1.2");
    assert!(found.contains("it compiles with --triple spirv64v1.2"), "{found}");
}

#[test]
fn a_rule_needs_no_experiments() {
    let text = include_str!("../cases/cast-constant-to-generic.ll");
    assert_eq!(remedies(&only_error(text, &[])), Vec::<&str>::new());
}

#[test]
fn a_crash_in_a_build_with_symbols_shows_the_frames_of_the_backend() {
    let folder = Folder::new();
    let crash = r#"[ -z "$LLVM_DISABLE_SYMBOLIZATION" ] && printf '%s\n' \
        ' #3 0x00001a llvm::Value::getType() const /s/llvm/include/llvm/IR/Value.h:255:34' \
        ' #4 0x00001b llvm::getImm(llvm::Register) /s/llvm/lib/Target/SPIRV/SPIRVUtils.cpp:91:7' \
        ' #5 0x00001c llvm::lower() /s/llvm/lib/Target/SPIRV/SPIRVBuiltins.cpp:12:3' >&2
        kill -SEGV $$"#;
    let text = module(false, "i32", "i32", "%r = add i32 %a, 4711");
    let error = only_error(&text, &["--llc", &folder.llc_that("4711", crash)]);
    let wanted =
        "it crashes in `getImm` at SPIRVUtils.cpp:91, called from `lower` at SPIRVBuiltins.cpp:12";
    assert!(error["notes"].as_array().unwrap().contains(&wanted.into()), "{error:#}");
}

const SEVERAL_FAULTS: &str = r#"; RUN: spirv-val --target-env vulkan1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %one Centroid
%void = OpTypeVoid
%fn = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%f32 = OpTypeFloat 32
%x = OpUndef %f32
%one = OpConstant %u32 1
%main = OpFunction %void None %fn
%entry = OpLabel
%count = OpBitCount %u32 %x
%again = OpBitCount %f32 %count
%reversed = OpBitReverse %f32 %x
OpReturn
OpFunctionEnd
"#;

fn assembly_errors(text: &str) -> Vec<Value> {
    let folder = Folder::new();
    run(&["check", &folder.file("a.spvasm", text), "--format", "json"], "").diagnostics()
}

/// `%again` is wrong too, but it uses what was set aside.
#[test]
fn validation_goes_on_past_each_fault() {
    let lines: Vec<_> =
        assembly_errors(SEVERAL_FAULTS).iter().map(|error| error["line"].clone()).collect();
    assert_eq!(
        lines,
        ["Centroid", "%count =", "%reversed ="].map(|words| line_of(SEVERAL_FAULTS, words))
    );
}

#[test]
fn assembly_gets_a_remedy_for_its_first_fault() {
    let errors = assembly_errors(SEVERAL_FAULTS);
    assert_eq!(remedies(&errors[0]), ["remove this `OpDecorate`; that may change what it does"]);
}
