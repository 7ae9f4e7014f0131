//! Input that is unusual and valid: the tools accept it, and so must the built-in tier.

use crate::support::{Folder, Ran, check, clang, lens, run};

const VULKAN: &str = "target triple = \"spirv1.6-unknown-vulkan1.3-compute\"\n";
const MAIN: &str = r#"define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1""#;

#[track_caller]
fn assert_valid(text: &str) {
    for flags in [&[][..], &["--no-backend"]] {
        let ran = check(text, flags);
        assert_eq!((ran.errors(), ran.status), (vec![], 0), "{flags:?}\n{text}");
    }
}

fn messages(text: &str, flags: &[&str]) -> Vec<String> {
    let mut found = check(text, flags).diagnostics();
    found.retain(|each| each["severity"] == "error");
    found.iter().map(|each| each["message"].as_str().unwrap().to_owned()).collect()
}

/// Uses `addrspace(10)`, which only shaders have. `space` is how the variable spells it.
fn private_store(space: &str) -> String {
    format!(
        "@g = internal addrspace({space}) global i32 0
{MAIN} {{
  store i32 1, ptr addrspace(10) @g
  ret void
}}"
    )
}

#[test]
fn a_symbolic_address_space_is_that_of_the_target() {
    assert_valid(&format!("{VULKAN}{}", private_store("\"G\"")));
    assert_valid(
        r#"target triple = "spirv64-intel"
define spir_func void @f() addrspace("P") {
  ret void
}
define spir_kernel void @k(ptr addrspace("G") %p) addrspace(9) {
  store i32 0, ptr addrspace(1) %p
  call spir_func addrspace(9) void @f()
  ret void
}"#,
    );
}

#[test]
fn a_main_function_makes_a_shader_unless_the_triple_forbids_it() {
    let under = |triple: &str| format!("target triple = \"{triple}\"\n{}", private_store("10"));
    assert_valid(&under("spirv-unknown-unknown"));
    assert_valid(&under("spirv64"));
    for flags in [&[][..], &["--no-backend"]] {
        assert_eq!(check(&under("spirv64-unknown-opencl"), flags).status, 1, "{flags:?}");
    }
}

#[test]
fn a_vendor_brings_its_extensions() {
    assert_valid(
        r#"target triple = "spirv64-amd-amdhsa"
define spir_kernel void @k(ptr addrspace(1) %p) addrspace(4) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  ret void
}"#,
    );
}

#[test]
fn strings_and_names_may_span_lines() {
    assert_valid(
        "@s = addrspace(2) constant [6 x i8] c\"a\n; b\n\", align 1
define void @\"f\ng\"() {
\"first\nblock\":
  ret void
}
!named = !{!0}
!0 = !{!\"x\n}\n\"}",
    );
}

#[test]
fn a_shader_may_compute_with_a_long_vector_but_not_keep_one() {
    let doubling = |variable: &str| {
        format!(
            "{VULKAN}@m = internal addrspace(10) global {variable} zeroinitializer
{MAIN} {{
  %m = load <6 x float>, ptr addrspace(10) @m
  %twice = fadd <6 x float> %m, %m
  store <6 x float> %twice, ptr addrspace(10) @m
  ret void
}}"
        )
    };
    assert_valid(&doubling("[6 x float]"));
    for flags in [&[][..], &["--no-backend"]] {
        let errors = check(&doubling("<6 x float>"), flags).errors();
        assert_eq!(errors, [(2, "type/vector-size".to_owned())], "{flags:?}");
    }
}

#[test]
fn offsets_follow_the_layout_of_llvm_23() {
    const OLD: &str = "target datalayout = \"e-i64:64-v96:128-G10\"\n";
    const NEW: &str = "target datalayout = \"e-ve-i64:64-n8:16:32:64-G10\"\n";
    let storing = |layout: &str, ty: &str, offset: u32| {
        format!(
            "{layout}{VULKAN}%Particle = type {{ float, <3 x float>, float }}
@p = internal addrspace(10) global %Particle zeroinitializer
{MAIN} {{
  %member = getelementptr i8, ptr addrspace(10) @p, i64 {offset}
  store {ty} zeroinitializer, ptr addrspace(10) %member, align 4
  ret void
}}"
        )
    };
    let clang = clang(23).path;
    let llvm_23 = ["--backend", clang.to_str().unwrap()];
    assert_eq!(check(&storing(NEW, "<3 x float>", 4), &["--no-backend"]).errors(), []);
    assert_eq!(check(&storing(NEW, "<3 x float>", 4), &llvm_23).errors(), []);
    assert_eq!(check(&storing("", "float", 16), &llvm_23).errors(), []);

    let replaced = check(&storing(OLD, "float", 16), &llvm_23);
    assert!(replaced.stdout.contains("aligns vectors otherwise"), "{replaced:?}");
}

#[test]
fn a_carriage_return_ends_a_line() {
    let text = "%T = type { i32 }\r@g = addrspace(1) global %T zeroinitializer ; one\r\r\
        define void @f() {\rentry:\r  %a = add i32 1, 2\r  ret void\r}\r";
    assert_valid(text);
    for flags in [&[][..], &["--no-backend"]] {
        assert_eq!(check(&text.replace("1, 2", "1,"), flags).error_lines(), [6], "{flags:?}");
    }
    // Only llc knows this fault, and it counts no line at a carriage return.
    assert_eq!(check(&text.replace("@f()", "@f() align 3"), &[]).error_lines(), [4]);
}

#[test]
fn an_index_is_signed_and_has_the_width_of_its_type() {
    let at = |index: &str| {
        format!(
            "{VULKAN}@a = internal addrspace(10) global [8 x i32] zeroinitializer
{MAIN} {{
  %p = getelementptr i8, ptr addrspace(10) @a, {index}
  store i32 1, ptr addrspace(10) %p
  ret void
}}"
        )
    };
    assert_valid(&at("i8 260"));
    for index in ["i32 4294967292", "i8 252", "i16 u0xFFFC", "i64 s0xC"] {
        let expected = "byte offset -4 lands outside `@a` (`[8 x i32]`), which has 32 bytes";
        assert_eq!(messages(&at(index), &["--no-backend"]), [expected], "{index}");
    }
}

#[test]
fn a_calling_convention_may_be_a_number() {
    for convention in ["cc 76", "cc76"] {
        let text = format!(
            "define {convention} void @inner() {{
  ret void
}}
define spir_kernel void @outer() {{
  call {convention} void @inner()
  ret void
}}"
        );
        for flags in [&[][..], &["--no-backend"]] {
            assert_eq!(check(&text, flags).errors(), [(5, "call/kernel".to_owned())], "{flags:?}");
        }
    }
}

/// A compute shader with these lines for its start, and this one for the end of its only block.
fn assembly(start: &str, terminator: &str) -> String {
    format!(
        "OpCapability Shader
{start}
OpExecutionMode %main LocalSize 1 1 1
%bool = OpTypeBool
%wanted = OpSpecConstantTrue %bool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
{terminator}
OpFunctionEnd"
    )
}

const PLAIN_ENTRY: &str = "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"";

#[test]
fn an_entry_point_may_be_conditional() {
    let start = r#"OpCapability SpecConditionalINTEL
OpExtension "SPV_INTEL_function_variants"
OpMemoryModel Logical GLSL450
OpConditionalEntryPointINTEL %wanted GLCompute %main "main""#;
    assert_valid(&assembly(start, "OpReturn"));
}

#[test]
fn the_grammar_is_as_new_as_the_assembler() {
    let with = |capability: &str, extension: &str| {
        format!("OpCapability {capability}\nOpExtension \"{extension}\"\n{PLAIN_ENTRY}")
    };
    assert_valid(&assembly(&with("Float4EXT", "SPV_EXT_ocp_microscaling_types"), "OpReturn"));

    let abort = "OpAbortKHR %uint %zero";
    assert_valid(&assembly(&with("AbortKHR", "SPV_KHR_abort"), abort));
    let lacking = messages(&assembly(PLAIN_ENTRY, abort), &["--no-backend"]);
    assert_eq!(lacking, ["this `OpAbortKHR` needs the capability AbortKHR"]);
}

#[test]
fn assembly_may_start_with_a_raw_word() {
    let text = assembly(PLAIN_ENTRY, "OpReturn");
    assert_valid(&text.replace("OpCapability Shader", "!0x00020011 !1"));
    assert_valid("!0 = !{}");
}

#[test]
fn assembly_needs_no_llc() {
    let text = assembly(PLAIN_ENTRY, "OpReturn");
    let folder = Folder::new();
    let file = folder.file("a.spvasm", &text);
    let without_llc = |arguments: [&str; 2], input: &str| {
        Ran::of(lens().env("SPIRV_LENS_LLC", "/no/such/llc").args(arguments), input)
    };
    assert_eq!(without_llc(["types", "-"], &text).status, 0);
    assert_eq!(without_llc(["check", &file], "").status, 0);
    without_llc(["types", "-"], "@g = global i32 0").assert_refused("/no/such/llc");
}

#[test]
fn an_unsigned_index_of_an_access_chain_counts_as_signed() {
    let text = "OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpMemoryModel Physical64 OpenCL
%uint = OpTypeInt 32 0
%back = OpConstant %uint 4294967295
%ptr = OpTypePointer CrossWorkgroup %uint
%fn = OpTypeFunction %ptr %ptr
%f = OpFunction %ptr None %fn
%p = OpFunctionParameter %ptr
%entry = OpLabel
%before = OpPtrAccessChain %ptr %p %back
OpReturnValue %before
OpFunctionEnd";
    let rows = run(&["types", "-", "--format", "json"], text).diagnostics();
    assert_eq!(rows.last().unwrap()["selects"], "`[-1]` of `%uint`, at byte offset -4");
}
