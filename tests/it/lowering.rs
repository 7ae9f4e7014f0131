//! What the two interpreters make of the less usual parts of their languages.
//!
//! The two share their library, so each test also states the values that the specification gives.

use serde_json::Value;

use crate::support::{Folder, check, llc, run};

const FUNCTION_POINTERS: &[&str] = &["--spirv-ext", "+SPV_INTEL_function_pointers"];

/// A kernel with the buffer `%out` and these further parameters.
fn kernel(parameters: &str, body: &str, rest: &str) -> String {
    format!(
        "target triple = \"spirv64\"\n\
         define spir_kernel void @k(ptr addrspace(1) %out{parameters}) {{\n{body}\n  ret void\n}}\n{rest}"
    )
}

/// `run` with a buffer of `count` words as `out`.
fn ran(file: &str, text: &str, count: usize, flags: &[&str]) -> Value {
    let folder = Folder::new();
    let out = format!("out=@{}", folder.file("out.bin", vec![0; 4 * count]));
    let file = folder.file(file, text);
    run(&[&["run", &file, "--format", "json", "--arg", &out], flags].concat(), "").json()
}

fn words(result: &Value, side: &str) -> Vec<u32> {
    let buffers = result["buffers"].as_array().unwrap();
    let out = buffers.iter().find(|buffer| buffer["name"] == "out");
    let hex = out.and_then(|out| out[side].as_str()).unwrap_or_else(|| panic!("{result}"));
    let word = |start: usize| u32::from_str_radix(&hex[start..start + 8], 16).unwrap().swap_bytes();
    (0..hex.len()).step_by(8).map(word).collect()
}

#[track_caller]
fn assert_both_give(text: &str, flags: &[&str], expected: &[u32]) {
    let result = ran("k.ll", text, expected.len(), flags);
    assert_eq!(result["verdict"], "agrees", "{result}");
    assert_eq!(words(&result, "ir"), expected);
    assert_eq!(words(&result, "spirv"), expected);
}

/// For what llc 22 cannot compile.
#[track_caller]
fn assert_ir_gives(text: &str, flags: &[&str], expected: &[u32]) {
    let result = ran("k.ll", text, expected.len(), &[flags, &["--no-backend"]].concat());
    assert_eq!(words(&result, "ir"), expected, "{result}");
}

#[track_caller]
fn assert_not_modelled(file: &str, text: &str, what: &str) {
    let flags: &[&str] = if file.ends_with(".ll") { &["--no-backend"] } else { &[] };
    let result = ran(file, text, 4, flags);
    let reason = result["reason"].as_str().unwrap_or_default();
    assert!(reason.contains(&format!("{what}, which is not modelled")), "{result}");
}

fn floats<const N: usize>(values: [f32; N]) -> [u32; N] {
    values.map(f32::to_bits)
}

/// A kernel in which each invocation stores the `i32` `%r`. The body may use its index, `%i`.
fn per_invocation(body: &str, rest: &str) -> String {
    let body = format!(
        "%id = call spir_func i64 @_Z12get_local_idj(i32 0)
         %i = trunc i64 %id to i32
         {body}
         %own = getelementptr i32, ptr addrspace(1) %out, i64 %id
         store i32 %r, ptr addrspace(1) %own"
    );
    kernel("", &body, &format!("declare spir_func i64 @_Z12get_local_idj(i32)\n{rest}"))
}

#[test]
fn an_alias_stands_for_a_variable_or_a_function() {
    let text = kernel(
        "",
        "%x = load i32, ptr addrspace(1) @second
         %y = call spir_func i32 @other_name(i32 %x)
         store i32 %y, ptr addrspace(1) %out",
        "@pair = addrspace(1) global [2 x i32] [i32 3, i32 4]
         @second = alias i32, getelementptr (i32, ptr addrspace(1) @pair, i32 1)
         @other_name = alias i32 (i32), ptr @twice
         define spir_func i32 @twice(i32 %x) {
           %y = add i32 %x, %x
           ret i32 %y
         }",
    );
    assert_ir_gives(&text, &[], &[8]);
}

#[test]
fn an_ifunc_and_an_alias_of_itself_are_named() {
    let call = "store i32 0, ptr addrspace(1) %out\ncall void @f()";
    let ifunc = "@f = ifunc void (), ptr @choose\ndefine ptr @choose() {\n ret ptr null\n}";
    assert_not_modelled("k.ll", &kernel("", call, ifunc), "an `ifunc`");
    let cycle = "@f = alias void (), ptr @f";
    assert_not_modelled("k.ll", &kernel("", call, cycle), "a chain of over 8 aliases");
}

#[test]
fn a_call_through_a_pointer_reaches_the_function_that_it_points_to() {
    let text = per_invocation(
        "%first = icmp eq i32 %i, 0
         %f = select i1 %first, ptr @twice, ptr @squared
         %r = call spir_func i32 %f(i32 5)",
        "define spir_func i32 @twice(i32 %x) {
           %y = add i32 %x, %x
           ret i32 %y
         }
         define spir_func i32 @squared(i32 %x) {
           %y = mul i32 %x, %x
           ret i32 %y
         }",
    );
    assert_ir_gives(&text, &[FUNCTION_POINTERS, &["--group-size", "2"]].concat(), &[10, 25]);
}

#[test]
fn spirv_calls_through_a_pointer_too() {
    let text = r#"OpCapability Addresses
        OpCapability Kernel
        OpCapability FunctionPointersINTEL
        OpExtension "SPV_INTEL_function_pointers"
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %k "k"
        OpName %out "out"
        OpName %seven "seven"
        %void = OpTypeVoid
        %i32 = OpTypeInt 32 0
        %buffer = OpTypePointer CrossWorkgroup %i32
        %kernel = OpTypeFunction %void %buffer
        %getter = OpTypeFunction %i32
        %code = OpTypePointer CodeSectionINTEL %getter
        %c7 = OpConstant %i32 7
        %pointer = OpConstantFunctionPointerINTEL %code %seven
        %seven = OpFunction %i32 None %getter
        %body = OpLabel
        OpReturnValue %c7
        OpFunctionEnd
        %k = OpFunction %void None %kernel
        %out = OpFunctionParameter %buffer
        %entry = OpLabel
        %r = OpFunctionPointerCallINTEL %i32 %pointer
        OpStore %out %r
        OpReturn
        OpFunctionEnd"#;
    assert_eq!(words(&ran("k.spvasm", text, 1, &[]), "spirv"), [7]);
}

#[test]
fn a_generic_pointer_is_cast_only_to_its_own_space() {
    let text = per_invocation(
        "%own_memory = alloca i32
         %private = addrspacecast ptr %own_memory to ptr addrspace(4)
         %local = addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
         %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
         %is0 = icmp eq i32 %i, 0
         %is1 = icmp eq i32 %i, 1
         %either = select i1 %is1, ptr addrspace(4) %local, ptr addrspace(4) %global
         %p = select i1 %is0, ptr addrspace(4) %private, ptr addrspace(4) %either
         %a = call spir_func ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
         %b = call spir_func ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
         %is_local = icmp ne ptr addrspace(3) %a, null
         %is_global = icmp ne ptr addrspace(1) %b, null
         %unless_local = select i1 %is_global, i32 5, i32 7
         %r = select i1 %is_local, i32 4, i32 %unless_local",
        "@shared = internal addrspace(3) global i32 undef
         declare spir_func ptr addrspace(3) @__to_local(ptr addrspace(4))
         declare spir_func ptr addrspace(1) @__to_global(ptr addrspace(4))",
    );
    assert_both_give(&text, &["--group-size", "3"], &[7, 4, 5]);
}

#[test]
fn a_builtin_stores_its_struct_through_sret() {
    let text = kernel(
        ", i32 %a",
        "%sum = alloca { i32, i32 }
         call spir_func void @_Z17__spirv_IAddCarryii(ptr sret({ i32, i32 }) %sum, i32 %a, i32 3)
         %both = load { i32, i32 }, ptr %sum
         store { i32, i32 } %both, ptr addrspace(1) %out",
        "declare spir_func void @_Z17__spirv_IAddCarryii(ptr sret({ i32, i32 }), i32, i32)",
    );
    assert_both_give(&text, &["--arg", "a=-1"], &[2, 1]);
}

#[test]
fn decorations_round_and_saturate_a_conversion() {
    let converting = |decoration: &str| {
        let body = "%r = fptosi float %x to i32, !spirv.Decorations !0
                    store i32 %r, ptr addrspace(1) %out";
        kernel(", float %x", body, &format!("!0 = !{{!1}}\n!1 = !{{{decoration}}}"))
    };
    assert_both_give(&converting("i32 39, i32 2"), &["--arg", "x=1.25"], &[2]);
    assert_both_give(&converting("i32 28"), &["--arg", "x=1e20"], &[0x7FFF_FFFF]);
}

#[test]
fn fptrunc_round_sets_its_own_mode() {
    let body = r#"%r = call float @llvm.fptrunc.round.f32.f64(double 0.1, metadata !"round.downward")
                  store float %r, ptr addrspace(1) %out"#;
    assert_ir_gives(&kernel("", body, ""), &[], &[0.1_f32.to_bits() - 1]);
}

#[test]
fn constrained_intrinsics_run_in_the_default_environment() {
    let adding = |mode: &str| {
        let body = format!(
            r#"%s = call float @llvm.experimental.constrained.fadd.f32(float %x, float 2.0, metadata !"{mode}", metadata !"fpexcept.strict")
               %c = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float %s, metadata !"ult", metadata !"fpexcept.strict")
               %r = select i1 %c, float %s, float 0.0
               store float %r, ptr addrspace(1) %out"#
        );
        kernel(", float %x", &body, "")
    };
    assert_ir_gives(&adding("round.dynamic"), &["--arg", "x=1.5"], &floats([3.5]));
    assert_not_modelled("k.ll", &adding("round.upward"), "the rounding mode `round.upward`");
}

#[test]
fn only_a_literal_is_surely_constant() {
    let body = "%a = call i1 @llvm.is.constant.i32(i32 1)
                %b = call i1 @llvm.is.constant.i32(i32 %x)
                %low = zext i1 %a to i32
                %r = select i1 %b, i32 2, i32 %low
                store i32 %r, ptr addrspace(1) %out";
    assert_both_give(&kernel(", i32 %x", body, ""), &[], &[1]);
}

#[test]
fn matrices_have_their_columns_first() {
    let body = "%t = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>, i32 2, i32 3)
                %r = call <3 x i32> @llvm.matrix.multiply.v3i32.v6i32.v2i32(<6 x i32> %t, <2 x i32> <i32 10, i32 1>, i32 3, i32 2, i32 1)
                store <3 x i32> %r, ptr addrspace(1) %out";
    assert_ir_gives(&kernel("", body, ""), &[], &[12, 34, 56]);
}

/// A shader that stores the matrix `%r`. `%m` has the columns (1, 2) and (3, 4).
fn matrix_shader(mode: &str, stride: u32, body: &str) -> String {
    format!(
        r#"OpCapability Shader
        OpCapability RoundingModeRTZ
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %out
        OpExecutionMode %main LocalSize 1 1 1
        {mode}
        OpName %out "out"
        OpDecorate %out DescriptorSet 0
        OpDecorate %out Binding 0
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 0 ColMajor
        OpMemberDecorate %block 0 MatrixStride {stride}
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %column = OpTypeVector %f32 2
        %matrix = OpTypeMatrix %column 2
        %block = OpTypeStruct %matrix
        %pointer = OpTypePointer StorageBuffer %block
        %out = OpVariable %pointer StorageBuffer
        %f1 = OpConstant %f32 1
        %f2 = OpConstant %f32 2
        %f3 = OpConstant %f32 3
        %f4 = OpConstant %f32 4
        %left = OpConstantComposite %column %f1 %f2
        %right = OpConstantComposite %column %f3 %f4
        %m = OpConstantComposite %matrix %left %right
        %main = OpFunction %void None %function
        %entry = OpLabel
        {body}
        %whole = OpCompositeConstruct %block %r
        OpStore %out %whole
        OpReturn
        OpFunctionEnd"#
    )
}

#[test]
fn a_shader_multiplies_transposes_and_inverts_matrices() {
    let result = |body: &str| words(&ran("s.spvasm", &matrix_shader("", 8, body), 4, &[]), "spirv");
    let product = "%t = OpTranspose %matrix %m\n%r = OpMatrixTimesMatrix %matrix %m %t";
    assert_eq!(result(product), floats([10.0, 14.0, 14.0, 20.0]));
    assert_eq!(
        result("%r = OpExtInst %matrix %glsl MatrixInverse %m"),
        floats([-2.0, 1.0, 1.5, -0.5])
    );
}

#[test]
fn what_would_change_a_shaders_result_is_named() {
    let body = "%r = OpMatrixTimesMatrix %matrix %m %m";
    let rounding = matrix_shader("OpExecutionMode %main RoundingModeRTZ 32", 8, body);
    assert_not_modelled("s.spvasm", &rounding, "the execution mode `RoundingModeRTZ`");
    assert_not_modelled("s.spvasm", &matrix_shader("", 16, body), "other than the usual stride");
}

#[test]
fn a_strided_copy_gathers_from_global_memory() {
    let gather = "_Z29async_work_group_strided_copyPU3AS3iPU3AS1Kimm9ocl_event";
    let text = kernel(
        ", ptr addrspace(1) %in",
        &format!(
            r#"%e = call spir_func target("spirv.Event") @{gather}(ptr addrspace(3) @shared, ptr addrspace(1) %in, i64 2, i64 3, target("spirv.Event") zeroinitializer)
               %second = getelementptr i32, ptr addrspace(3) @shared, i64 1
               %r = load i32, ptr addrspace(3) %second
               store i32 %r, ptr addrspace(1) %out
               store i32 0, ptr addrspace(1) %in"#
        ),
        &format!(
            r#"@shared = internal addrspace(3) global [2 x i32] undef
               declare spir_func target("spirv.Event") @{gather}(ptr addrspace(3), ptr addrspace(1), i64, i64, target("spirv.Event"))"#
        ),
    );
    assert_both_give(&text, &["--arg", "in=10,11,12,13"], &[13]);
}

#[test]
fn the_subgroup_builtins_count_ballots_rotate_and_combine_truths() {
    let four = ["--group-size", "4", "--subgroup-size", "4"];
    let ballot = per_invocation(
        "%r = call spir_func i32 @_Z31sub_group_ballot_exclusive_scanDv4_j(<4 x i32> <i32 11, i32 0, i32 0, i32 0>)",
        "declare spir_func i32 @_Z31sub_group_ballot_exclusive_scanDv4_j(<4 x i32>)",
    );
    assert_both_give(&ballot, &four, &[0, 1, 2, 2]);
    let rotate = per_invocation(
        "%r = call spir_func i32 @_Z16sub_group_rotateii(i32 %i, i32 3)",
        "declare spir_func i32 @_Z16sub_group_rotateii(i32, i32)",
    );
    assert_ir_gives(&rotate, &four, &[3, 0, 1, 2]);
    let logical = per_invocation(
        "%r = call spir_func i32 @_Z48sub_group_non_uniform_scan_inclusive_logical_xori(i32 %i)",
        "declare spir_func i32 @_Z48sub_group_non_uniform_scan_inclusive_logical_xori(i32)",
    );
    assert_ir_gives(&logical, &four, &[0, 1, 0, 1]);
}

#[test]
fn a_packed_dot_product_has_its_signs_in_its_name() {
    let body = "%r = call spir_func i32 @_Z20dot_4x8packed_us_intjj(i32 u0x02FF, i32 u0x03FF)
                store i32 %r, ptr addrspace(1) %out";
    let text = kernel("", body, "declare spir_func i32 @_Z20dot_4x8packed_us_intjj(i32, i32)");
    assert_ir_gives(&text, &[], &[(2 * 3 - 255_i32).cast_unsigned()]);
}

#[test]
fn a_users_mangled_function_is_no_builtin() {
    let calling = |result: &str, symbol: &str| {
        let body =
            format!("store i32 0, ptr addrspace(1) %out\ncall {result} @{symbol}(float 1.0)");
        kernel("", &body, &format!("declare {result} @{symbol}(float)"))
    };
    assert_not_modelled("k.ll", &calling("void", "_Z4sinkf"), "the external function `sink`");
    assert_not_modelled("k.ll", &calling("float", "_Z5recipf"), "the external function `recip`");
}

#[test]
fn a_kernel_that_needs_one_group_size_is_compared() {
    let text = per_invocation(
        "%slot = getelementptr [64 x i32], ptr addrspace(3) @tile, i64 0, i64 %id
         store i32 %i, ptr addrspace(3) %slot
         call spir_func void @_Z7barrierj(i32 1)
         %mirror = sub i64 63, %id
         %other = getelementptr [64 x i32], ptr addrspace(3) @tile, i64 0, i64 %mirror
         %x = load i32, ptr addrspace(3) %other
         %r = udiv i32 %x, 3
         %is_small = icmp ult i32 %r, 100
         br i1 %is_small, label %store, label %store
         store:",
        "@tile = internal addrspace(3) global [64 x i32] undef
         declare spir_func void @_Z7barrierj(i32)",
    );
    let verdicts = run(&["verify", "-", "--format", "json", "--runs", "3"], &text).json();
    assert_eq!(verdicts[0]["verdict"], "agrees", "{verdicts}");
    assert_eq!(check(&text, &[]).errors(), []);
}

/// A shader of four invocations, each of which stores the `i32` `%r`. The body may use its index, `%i`.
fn shader(body: &str, rest: &str) -> String {
    const BUFFER: &str = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
    format!(
        r#"target triple = "spirv1.5-unknown-vulkan1.2-compute"
        @name = private constant [4 x i8] c"out\00"
        define void @main() "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" {{
          %out = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
          %i = call i32 @llvm.spv.flattened.thread.id.in.group()
          {body}
          %own = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %out, i32 %i)
          store i32 %r, ptr addrspace(11) %own
          ret void
        }}
        {rest}"#
    )
}

#[test]
fn dot4add_takes_its_sum_first() {
    let text = shader("%r = call i32 @llvm.spv.dot4add.u8packed(i32 100, i32 %i, i32 7)", "");
    assert_both_give(&text, &[], &[100, 107, 114, 121]);
}

#[test]
fn dot4add_of_llvm_20_takes_its_sum_last() {
    let text = "target triple = \"spirv1.5-unknown-vulkan1.2-compute\"
                define i32 @f() {
                  %r = call i32 @llvm.spv.dot4add.u8packed(i32 3, i32 7, i32 100)
                  ret i32 %r
                }";
    let llc = llc(20).path.display().to_string();
    let result = run(&["run", "-", "--format", "json", "--llc", &llc], text).json();
    assert_eq!(result["verdict"], "agrees", "{result}");
    assert_eq!(result["buffers"][0]["ir"], "79000000");
}

#[test]
fn hlsl_asks_for_the_lane_index_through_a_function() {
    let text = shader(
        "%r = call spir_func i32 @__hlsl_wave_get_lane_index()",
        "declare spir_func i32 @__hlsl_wave_get_lane_index()",
    );
    assert_both_give(&text, &["--subgroup-size", "2"], &[0, 1, 0, 1]);
}

#[test]
fn vectors_of_three_have_no_gaps_in_a_structured_buffer() {
    let text = shader("%r = insertelement <3 x i32> <i32 7, i32 8, i32 9>, i32 %i, i32 0", "")
        .replace("[0 x i32]", "[0 x <3 x i32>]")
        .replace("store i32", "store <3 x i32>");
    let flags = ["--validator-flag=--scalar-block-layout"];
    assert_both_give(&text, &flags, &[0, 8, 9, 1, 8, 9, 2, 8, 9, 3, 8, 9]);
    assert_eq!(check(&text, &flags).errors(), []);
}

#[test]
fn a_run_goes_on_past_the_end_of_a_resource_and_does_not_count() {
    let body = "%wide = mul i32 %i, 2
                %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target(\"spirv.VulkanBuffer\", [0 x i32], 12, 1) %out, i32 %wide)
                %old = load i32, ptr addrspace(11) %p
                %r = add i32 %old, 5";
    let result = ran("k.ll", &shader(body, ""), 2, &[]);
    assert_eq!(result["verdict"], "not-run");
    assert_eq!(result["reason"], "the IR accesses memory outside its object (line 8)");
    assert_eq!(words(&result, "ir"), [5, 5]);
    assert_eq!(words(&result, "spirv"), [5, 5]);
}

#[test]
fn denormals_are_flushed_on_request() {
    let body = "%half = fmul float %x, 0.5
                store float %half, ptr addrspace(1) %out";
    let text = kernel(", float %x", body, "");
    assert_both_give(&text, &["--arg", "x=0x80800000"], &[0x8040_0000]);
    assert_both_give(&text, &["--arg", "x=0x80800000", "--flush-denormals"], &[0x8000_0000]);
}

#[test]
fn the_built_ins_of_a_graphics_stage_are_inputs_and_outputs() {
    let text = r#"target triple = "spirv1.6-unknown-vulkan1.3-pixel"
        @coordinates = external hidden addrspace(7) constant <4 x float>, !spirv.Decorations !0
        @out = external hidden addrspace(8) global <4 x float>, !spirv.Decorations !2
        define void @main() "hlsl.shader"="pixel" {
          %at = load <4 x float>, ptr addrspace(7) @coordinates
          %twice = fadd <4 x float> %at, %at
          store <4 x float> %twice, ptr addrspace(8) @out
          ret void
        }
        !0 = !{!1}
        !1 = !{i32 11, i32 15}
        !2 = !{!3}
        !3 = !{i32 30, i32 0}"#;
    assert_both_give(text, &["--arg", "input:FragCoord=1,2,3,4"], &floats([2.0, 4.0, 6.0, 8.0]));
}

#[test]
fn a_vector_with_no_element_is_one_error_and_is_not_run() {
    let text = kernel("", "  store <0 x i1> zeroinitializer, ptr addrspace(1) %out", "");
    assert_eq!(
        run(&["check", "--format", "json", "-"], &text).errors(),
        [(3, "syntax/parse".to_owned())]
    );
    run(&["run", "--no-backend", "-"], &text).assert_refused("needs at least one element");
}
