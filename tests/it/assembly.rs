//! `.spvasm` and `.spv` files, against spirv-as, spirv-dis and the Khronos translator.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{
    Folder, assembler, check, llc, marked_lines, output_of, root, run, run_without_tools,
    valid_assembly_cases,
};

const BLUR: &str = include_str!("../../samples/blur.spvasm");

fn assemble(text: &str) -> Vec<u8> {
    output_of(assembler().path, &["--target-env", "spv1.4", "-", "-o", "-"], text)
}

fn spirv_dis(arguments: &[&str], binary: &[u8]) -> String {
    let program = assembler().path.with_file_name("spirv-dis");
    String::from_utf8(output_of(program, arguments, binary)).unwrap()
}

/// Formats assembly, and disassembles a binary.
fn format(module: impl AsRef<[u8]>) -> String {
    run_without_tools(&["format", "-"], module).stdout
}

/// What `types` says of one value.
fn value(text: &str, name: &str) -> Value {
    let rows = run(&["types", "-", "--format", "json", "--no-backend"], text).diagnostics();
    rows.into_iter().find(|row| row["value"] == name).unwrap()
}

fn assemblies() -> Vec<String> {
    let mut texts = valid_assembly_cases();
    texts.extend([BLUR.to_owned(), UNUSUAL.to_owned()]);
    texts
}

/// All that spirv-as reads, and that people rarely write.
const UNUSUAL: &str = r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage ; three on a line
OpCapability Int64 OpCapability Float16
%1 = OpExtInstImport "OpenCL.std"
OpMemoryModel
    Physical64 ; a comment inside
    OpenCL
%text = OpString "two
lines; and \"quotes\""
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt !64 !0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%large = OpConstant %u64 0xFFFFFFFFFFFFFFFF
%half = OpConstant %f16 -0x1.8p+1
%small = OpConstant %f32 1e-3
%s = OpSpecConstant %u32 7
%t = OpSpecConstantOp %u32 IAdd %s %s
%pointer = OpTypePointer CrossWorkgroup %f32
%signature = OpTypeFunction %f32 %pointer %u64
%f = OpFunction %f32 Inline|Pure %signature
%p = OpFunctionParameter %pointer
%n = OpFunctionParameter %u64
%entry = OpLabel
%v = OpLoad %f32 %p Volatile|Aligned 4
%root = OpExtInst %f32 %1 sqrt %v
OpSwitch %n %end 4294967296 %end
%end = OpLabel
OpReturnValue %root
OpFunctionEnd
"#;

#[test]
fn unusual_syntax_is_no_error() {
    assert_eq!(check(UNUSUAL, &["--no-backend"]).errors(), []);
}

#[test]
fn the_tools_accept_the_unusual_syntax() {
    assert_eq!(check(UNUSUAL, &[]).errors(), []);
}

#[test]
fn three_faults_show_at_once() {
    let text = include_str!("../../samples/broken/three-faults.spvasm");
    let ran = check(text, &["--no-backend"]);
    assert_eq!(ran.error_lines(), marked_lines(text));
    expect![[r#"
        line 20: 64
          error[capability/missing]: an integer of 64 bits needs the capability Int64
        line 44: %buffer_f32
          error[access-chain/result-type]: the result type `%buffer_f32` points into StorageBuffer, but the base `%tile` into Workgroup
        line 53: %wieght
          error[syntax/undefined-name]: `%wieght` is not defined; did you mean `%weight`?
    "#]].assert_eq(&ran.problems_in(text));
}

#[test]
fn an_opcode_newer_than_the_tables_is_left_to_the_assembler() {
    let text = BLUR.replace("OpFMul", "OpWeighByMoonlightNV");
    assert_eq!(check(&text, &["--no-backend"]).errors(), []);
    expect![[r#"
        line 52: OpWeighByMoonlightNV
          error[syntax/unknown-word]: `OpWeighByMoonlightNV` is no opcode that is known here
    "#]]
    .assert_eq(&check(&text, &[]).problems_in(&text));
}

#[test]
fn formatting_keeps_the_binary_and_the_comments_and_then_changes_nothing() {
    for text in assemblies() {
        let formatted = format(&text);
        assert_eq!(assemble(&formatted), assemble(&text), "{formatted}");
        assert_eq!(formatted.matches(';').count(), text.matches(';').count(), "{formatted}");
        assert_eq!(format(&formatted), formatted);
    }
}

#[test]
fn formatting_aligns_as_spirv_dis_does() {
    let aligned = spirv_dis(&["--raw-id", "-"], &assemble(BLUR));
    let flat: String = aligned.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    assert_eq!(format(flat), aligned);
}

#[test]
fn a_disassembly_assembles_to_the_same_module() {
    let mut binaries: Vec<Vec<u8>> = assemblies().iter().map(|text| assemble(text)).collect();
    for (path, triple) in [
        ("samples/saxpy.ll", "spirv64"),
        ("samples/lights.ll", "spirv1.6-unknown-vulkan1.3-compute"),
    ] {
        let ir = std::fs::read(root().join(path)).unwrap();
        let arguments = ["-O0", "-filetype=obj", "-mtriple", triple, "-o", "-"];
        binaries.push(output_of(llc(22).path, &arguments, ir));
    }
    for binary in binaries {
        assert_eq!(assemble(&format(&binary)), assemble(&spirv_dis(&["-"], &binary)));
    }
}

#[test]
fn a_fault_in_a_binary_is_on_the_line_of_its_disassembly() {
    let binary = assemble(&BLUR.replace("OpStore %slot %own", "OpStore %slot %i"));
    let folder = Folder::new();
    let ran = run(&["check", &folder.file("bad.spv", &binary), "--format", "json"], "");
    expect![[r#"
        line 42: %23
          error[type/operand-mismatch]: `%23` is `%i32` (`u32`), but the pointee is `%f32`
    "#]]
    .assert_eq(&ran.problems_in(&format(&binary)));
}

#[test]
fn a_truncated_or_foreign_binary_is_refused() {
    let folder = Folder::new();
    let check = |bytes: &[u8]| run(&["check", "--no-backend", &folder.file("a.spv", bytes)], "");
    let binary = assemble(BLUR);
    for length in [4, 19, 24, 30] {
        check(&binary[..length]).assert_refused("cut short");
    }
    check(b"\x7fELF and so on, and on").assert_refused("SPIR-V");
}

#[test]
fn an_unknown_instruction_in_a_binary_shows_as_raw_words() {
    let binary = [assemble(BLUR), [0x0002_7FF0u32, 7].map(u32::to_le_bytes).concat()].concat();
    let text = format(&binary);
    assert!(text.trim_end().ends_with("!0x00027ff0 !7"), "{text}");
    assert_eq!(assemble(&text).len(), binary.len());
}

#[test]
fn types_are_written_out_with_paths_and_values() {
    assert_eq!(value(BLUR, "%tile")["type"], "ptr<Workgroup, [64 x f32]>");
    assert_eq!(value(BLUR, "%size")["constant"], "64");
    assert_eq!(
        value(BLUR, "%element")["selects"],
        "`.values[%i]` of `%Data`, at byte offset 16 + 4 × %i"
    );
    assert_eq!(value(BLUR, "%data")["decorations"], json!(["DescriptorSet 0", "Binding 0"]));
}

/// A kernel with values and pointers of many types. `%p` is `variable`, whose type `%private` is
/// `pointer_type`.
fn kernel_calling(pointer_type: &str, variable: &str, calls: &str) -> String {
    let declarations = if pointer_type.contains("Untyped") {
        r#"OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers""#
    } else {
        ""
    };
    format!(
        r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage OpCapability Int64 OpCapability Int8
OpCapability Float16 OpCapability Float64 OpCapability GenericPointer {declarations}
%std = OpExtInstImport "OpenCL.std" OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k"
%void = OpTypeVoid %i8 = OpTypeInt 8 0 %i32 = OpTypeInt 32 0 %i64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16 %f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64
%v4 = OpTypeVector %f32 4 %v4i = OpTypeVector %i32 4 %v2d = OpTypeVector %f64 2
%private = {pointer_type}
%global_v4 = OpTypePointer CrossWorkgroup %v4 %local_v4i = OpTypePointer Workgroup %v4i
%generic = OpTypePointer Generic %f32 %constant = OpTypePointer UniformConstant %f32 %halves = OpTypePointer CrossWorkgroup %f16
%x = OpUndef %f32 %xs = OpUndef %v4 %n = OpUndef %i32 %ns = OpUndef %v4i %at = OpUndef %i64 %b = OpUndef %i8 %ds = OpUndef %v2d
%signature = OpTypeFunction %void %global_v4 %local_v4i %generic %constant %halves
%k = OpFunction %void None %signature
%g = OpFunctionParameter %global_v4 %l = OpFunctionParameter %local_v4i %any = OpFunctionParameter %generic
%c = OpFunctionParameter %constant %h = OpFunctionParameter %halves
%entry = OpLabel
%p = {variable}
{calls}
OpReturn OpFunctionEnd
"#
    )
}

#[test]
fn opencl_names_are_those_of_the_translator() {
    let calls = [
        "%f32 %std fract %x %p",
        "%v4 %std fract %xs %g",
        "%v4 %std frexp %xs %l",
        "%v4 %std remquo %xs %xs %l",
        "%f32 %std sincos %x %any",
        "%v4 %std fma %xs %xs %xs",
        "%v4 %std ldexp %xs %ns",
        "%v2d %std sqrt %ds",
        "%i32 %std s_max %n %n",
        "%i32 %std u_max %n %n",
        "%v4i %std u_clamp %ns %ns %ns",
        "%i8 %std clz %b",
        "%i64 %std s_upsample %n %n",
        "%i32 %std s_abs %n",
        "%f32 %std length %xs",
        "%f32 %std native_cos %x",
        "%v4 %std vloadn %at %c 4",
        "%void %std vstoren %xs %at %any",
        "%f32 %std vload_half %at %h",
        "%void %std vstore_halfn_r %xs %at %h RTZ",
        "%void %std vstore_half %x %at %h",
        "%v4 %std vloada_halfn %at %h 4",
        "%f32 %std fclamp %x %x %x",
        "%v4 %std shuffle2 %xs %xs %ns",
        "%v4 %std shuffle %xs %ns",
        "%f32 %std nan %n",
    ];
    let folder = Folder::new();
    for call in calls {
        let text = kernel_calling(
            "OpTypePointer Function %f32",
            "OpVariable %private Function",
            &format!("%r = OpExtInst {call}"),
        );
        let name = value(&text, "%r")["builtin"].as_str().unwrap().to_owned();
        let path = folder.file("call.spv", assemble(&text));
        let bitcode = output_of("llvm-spirv-19", &["-r", &path, "-o", "-"], "");
        let llvm_dis = llc(22).companion("llvm-dis").unwrap().path;
        let ir = String::from_utf8(output_of(llvm_dis, &["-", "-o", "-"], bitcode)).unwrap();
        assert!(ir.contains(&format!("@{name}(")), "{call}: {name}\n{ir}");
    }
}

#[test]
fn an_untyped_pointer_gives_the_same_name_or_a_warning() {
    let untyped = |variable| {
        kernel_calling(
            "OpTypeUntypedPointerKHR Function",
            variable,
            "%r = OpExtInst %f32 %std fract %x %p",
        )
    };
    let known = untyped("OpUntypedVariableKHR %private Function %f32");
    assert_eq!(value(&known, "%r")["builtin"], "_Z5fractfPf");
    assert_eq!(value(&known, "%p")["pointee"], "float");
    assert_eq!(check(&known, &["--no-backend"]).problems_in(&known), "");

    let unknown = untyped("OpUndef %private");
    expect![[r#"
        line 17: %p
          warning[builtin/untyped-pointee]: nothing tells what `%p` points to, so `fract` has no mangled name
    "#]].assert_eq(&check(&unknown, &["--no-backend"]).problems_in(&unknown));
}

#[test]
fn the_validator_asks_for_the_capabilities_that_depend_on_types() {
    let shader = |capabilities: &str, body: &str| {
        format!(
            "OpCapability Shader OpCapability StorageBuffer16BitAccess {capabilities} OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\" %buffer OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0
            %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %half = OpTypeFloat 16 %u32 = OpTypeInt 32 0
            %zero = OpConstant %u32 0 %Block = OpTypeStruct %half %whole = OpTypePointer StorageBuffer %Block
            %part = OpTypePointer StorageBuffer %half %buffer = OpVariable %whole StorageBuffer
            %main = OpFunction %void None %signature %entry = OpLabel %p = OpAccessChain %part %buffer %zero %v = OpLoad %half %p
            {body}
            OpReturn OpFunctionEnd"
        )
    };
    let mut problems = String::new();
    for (body, capability) in [
        ("%w = OpFAdd %half %v %v", "Float16"),
        ("%same = OpPtrEqual %bool %p %p", "VariablePointersStorageBuffer"),
    ] {
        let lacking = shader("", body);
        problems += &check(&lacking, &[]).problems_in(&lacking);
        assert_eq!(check(&shader(&format!("OpCapability {capability}"), body), &[]).errors(), []);
    }
    expect![[r#"
        line 8: OpFAdd
          error[capability/missing]: this `OpFAdd` needs the capability Float16
        line 8: OpPtrEqual
          error[capability/missing]: this `OpPtrEqual` needs the capability VariablePointersStorageBuffer
    "#]].assert_eq(&problems);
}

#[test]
fn the_validators_words_go_to_the_capability_that_meets_the_need() {
    let text = "OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpMemoryModel Physical32 OpenCL
%u64 = OpTypeInt 64 0
%f64 = OpTypeFloat 64
%u32 = OpTypeInt 32 0
%zero = OpConstant %u32 0
%pointer = OpTypePointer CrossWorkgroup %u64
%fn = OpTypeFunction %u64 %pointer
%f = OpFunction %u64 None %fn
%p = OpFunctionParameter %pointer
%entry = OpLabel
%v = OpAtomicLoad %u64 %p %zero %zero
OpReturnValue %v
OpFunctionEnd
";
    let found = check(text, &[]).diagnostics();
    let [float, atomic] = &found[..] else { panic!("{found:#?}") };
    assert_eq!(float["related"], json!([]), "{found:#?}");
    assert_eq!(atomic["related"][0]["line"], 5, "{found:#?}");
}
