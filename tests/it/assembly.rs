//! `.spvasm` and `.spv` files, against spirv-as, spirv-dis and the Khronos translator.

use serde_json::Value;

use crate::support::{Folder, assembler, check, files_in, llc, marked_lines, output_of, run};

const BLUR: &str = include_str!("../../samples/blur.spvasm");

fn assemble(text: &str) -> Vec<u8> {
    output_of(assembler().path, &["--target-env", "spv1.4", "-", "-o", "-"], text)
}

fn types(text: &str) -> Vec<Value> {
    run(&["types", "-", "--format", "json"], text).diagnostics()
}

fn value(text: &str, name: &str) -> Value {
    types(text).into_iter().find(|each| each["value"] == name).unwrap()
}

fn assemblies() -> Vec<String> {
    let paths = files_in("tests/cases")
        .into_iter()
        .filter(|path| path.to_str().unwrap().ends_with(".ok.spvasm"));
    paths
        .map(|path| std::fs::read_to_string(path).unwrap())
        .chain([BLUR.to_owned(), UNUSUAL.to_owned()])
        .collect()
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
    for flags in [&[][..], &["--no-backend"]] {
        assert_eq!(check(UNUSUAL, flags).errors(), []);
    }
}

#[test]
fn three_faults_show_at_once() {
    let text = include_str!("../../samples/broken/three-faults.spvasm");
    assert_eq!(marked_lines(text).len(), 3);
    assert_eq!(check(text, &["--no-backend"]).error_lines(), marked_lines(text));
}

#[test]
fn an_opcode_newer_than_the_tables_is_left_to_the_assembler() {
    let text = BLUR.replace("OpFMul", "OpWeighByMoonlightNV");
    assert_eq!(check(&text, &["--no-backend"]).errors(), []);
    assert_eq!(check(&text, &[]).errors().len(), 1);
}

#[test]
fn formatting_keeps_the_binary_and_the_comments_and_then_changes_nothing() {
    for text in assemblies() {
        let formatted = run(&["format", "-"], &text).stdout;
        assert_eq!(assemble(&formatted), assemble(&text), "{formatted}");
        assert_eq!(formatted.matches(';').count(), text.matches(';').count(), "{formatted}");
        assert_eq!(run(&["format", "-"], &formatted).stdout, formatted);
    }
}

#[test]
fn formatting_aligns_as_spirv_dis_does() {
    let disassembler = assembler().path.with_file_name("spirv-dis");
    let aligned =
        String::from_utf8(output_of(disassembler, &["--raw-id", "-"], assemble(BLUR))).unwrap();
    let flat: String = aligned.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    assert_eq!(run(&["format", "-"], flat).stdout, aligned);
}

#[test]
fn a_disassembly_assembles_to_the_same_module() {
    let compiled = |(path, triple)| {
        let arguments = ["-O0", "-filetype=obj", "-mtriple", triple, "-o", "-"];
        output_of(
            llc(22).path,
            &arguments,
            std::fs::read(crate::support::root().join(path)).unwrap(),
        )
    };
    let from_ir = [
        ("samples/saxpy.ll", "spirv64"),
        ("samples/lights.ll", "spirv1.6-unknown-vulkan1.3-compute"),
    ];
    for binary in assemblies().iter().map(|text| assemble(text)).chain(from_ir.map(compiled)) {
        let theirs = output_of(assembler().path.with_file_name("spirv-dis"), &["-"], &binary);
        assert_eq!(
            assemble(&run(&["format", "-"], &binary).stdout),
            assemble(&String::from_utf8(theirs).unwrap())
        );
    }
}

#[test]
fn a_fault_in_a_binary_is_on_the_line_of_its_disassembly() {
    let binary = assemble(&BLUR.replace("OpStore %slot %own", "OpStore %slot %i"));
    let line = crate::support::line_of(&run(&["format", "-"], &binary).stdout, "OpStore");
    let path = Folder::new();
    let path = path.file("bad.spv", binary);
    assert_eq!(
        run(&["check", &path, "--format", "json"], "").errors(),
        [(line, "type/operand-mismatch".to_owned())]
    );
}

#[test]
fn a_truncated_or_foreign_binary_is_refused() {
    let (folder, binary) = (Folder::new(), assemble(BLUR));
    for length in [4, 19, 24, 30] {
        run(&["check", &folder.file("cut.spv", &binary[..length])], "").assert_refused("cut short");
    }
    run(&["check", &folder.file("other.spv", b"\x7fELF and so on, and on")], "")
        .assert_refused("SPIR-V");
}

#[test]
fn an_unknown_instruction_in_a_binary_shows_as_raw_words() {
    let binary = [assemble(BLUR), [0x0002_7FF0u32, 7].map(u32::to_le_bytes).concat()].concat();
    let text = run(&["format", "-"], &binary).stdout;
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
    assert_eq!(
        value(BLUR, "%data")["decorations"],
        serde_json::json!(["DescriptorSet 0", "Binding 0"])
    );
}

fn kernel_calling(pointer_type: &str, variable: &str, calls: &str) -> String {
    format!(
        r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage OpCapability Int64 OpCapability Int8
OpCapability Float16 OpCapability Float64 OpCapability GenericPointer {}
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
"#,
        if pointer_type.contains("Untyped") {
            "OpCapability UntypedPointersKHR OpExtension \"SPV_KHR_untyped_pointers\""
        } else {
            ""
        }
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
        let bitcode = output_of(
            "llvm-spirv-19",
            &["-r", &folder.file("call.spv", assemble(&text)), "-o", "-"],
            "",
        );
        let ir = String::from_utf8(output_of(
            llc(22).companion("llvm-dis").unwrap().path,
            &["-", "-o", "-"],
            bitcode,
        ))
        .unwrap();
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
    let codes = |text: &str| {
        check(text, &[]).diagnostics().iter().any(|each| each["code"] == "builtin/untyped-pointee")
    };
    assert!(!codes(&known) && codes(&untyped("OpUndef %private")));
}

#[test]
fn capabilities_that_depend_on_the_types_of_operands() {
    let shader = |capabilities: &str, body: &str| {
        format!(
            "OpCapability Shader OpCapability StorageBuffer16BitAccess {capabilities} OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\" %buffer OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0
            %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %half = OpTypeFloat 16 %u32 = OpTypeInt 32 0
            %zero = OpConstant %u32 0 %Block = OpTypeStruct %half %whole = OpTypePointer StorageBuffer %Block
            %part = OpTypePointer StorageBuffer %half %buffer = OpVariable %whole StorageBuffer
            %main = OpFunction %void None %signature %entry = OpLabel %p = OpAccessChain %part %buffer %zero %v = OpLoad %half %p
            {body} ; fault\nOpReturn OpFunctionEnd"
        )
    };
    for (body, capability) in [
        ("%w = OpFAdd %half %v %v", "Float16"),
        ("%same = OpPtrEqual %bool %p %p", "VariablePointersStorageBuffer"),
    ] {
        let lacking = shader("", body);
        for flags in [&[][..], &["--no-backend"]] {
            assert_eq!(
                check(&lacking, flags).errors(),
                [(marked_lines(&lacking)[0], "capability/missing".to_owned())]
            );
            assert_eq!(
                check(&shader(&format!("OpCapability {capability}"), body), flags).errors(),
                []
            );
        }
    }
}
