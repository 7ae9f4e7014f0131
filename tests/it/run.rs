//! `run`: one function on the user's own input.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Folder, Ran, VULKAN, assembler, check, output_of, run};

const SCALE: &str = "
define spir_kernel void @scale(ptr addrspace(1) %data, i32 %factor, ptr addrspace(3) %scratch) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %old = load i32, ptr addrspace(1) %at
  %new = mul i32 %old, %factor
  store i32 %new, ptr addrspace(1) %at
  ret void
}
declare spir_func i64 @_Z13get_global_idj(i32)
";

const ASSEMBLY: &str = "OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main \"twice\"
%void = OpTypeVoid
%int = OpTypeInt 32 0
%ptr = OpTypePointer CrossWorkgroup %int
%type = OpTypeFunction %void %ptr
%main = OpFunction %void None %type
%data = OpFunctionParameter %ptr
%entry = OpLabel
%old = OpLoad %int %data
%new = OpIAdd %int %old %old
OpStore %data %new
OpReturn
OpFunctionEnd
";

/// It copies the first word of `In`, which is element 2 of the array at 0:1, to `Out` at 0:0.
fn shader() -> String {
    let buffer = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
    format!(
        r#"{VULKAN}
@out.name = private constant [4 x i8] c"Out\00"
@in.name = private constant [3 x i8] c"In\00"
define void @main() #0 {{
  %out = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @out.name)
  %in = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 4, i32 2, ptr @in.name)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %in, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %out, i32 0)
  %value = load i32, ptr addrspace(11) %from
  store i32 %value, ptr addrspace(11) %to
  ret void
}}
"#
    )
}

fn kernel(parameters: &str, body: &str) -> String {
    format!("define spir_kernel void @k({parameters}) {{\n{body}\nret void\n}}\n")
}

/// The flags are separated by spaces.
fn human(text: &str, flags: &str) -> Ran {
    run(&Vec::from_iter(["run", "-"].into_iter().chain(flags.split_whitespace())), text)
}

fn report(text: &str, flags: &str) -> Value {
    human(text, &format!("{flags} --format json")).json()
}

fn buffer<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut buffers = report["buffers"].as_array().unwrap().iter();
    buffers.find(|buffer| buffer["name"] == name).unwrap_or_else(|| panic!("{report:#}"))
}

#[track_caller]
fn assert_both(report: &Value, name: &str, bytes: &str) {
    let buffer = buffer(report, name);
    assert_eq!([&buffer["ir"], &buffer["spirv"]], [bytes, bytes], "{report:#}");
    assert_eq!(report["verdict"], "agrees");
}

/// The part of the output that has the buffers and what was printed.
fn contents(ran: &Ran) -> &str {
    ran.stdout.split("\n\n").nth(1).unwrap_or_else(|| panic!("{ran:?}"))
}

#[test]
fn runs_both_sides_on_the_given_values() {
    let ran =
        human(SCALE, "--groups 2 --group-size 2 --arg data=1,-2,0x10,2000000,9 --arg factor=3");
    expect![[r#"
        %data: 5 x i32
          [0]  both          3       -6       48  6000000        9
        %factor: i32 = 3"#]]
    .assert_eq(contents(&ran));
    assert!(ran.stdout.starts_with("scale, in 2 groups of 2 invocations\n"), "{ran:?}");
    assert!(ran.status == 0 && ran.stdout.contains("\nagrees: "), "{ran:?}");
}

#[test]
fn a_parameter_has_several_names_and_its_values_several_forms() {
    let folder = Folder::new();
    let file = format!("@{}", folder.file("data", [7, 0, 0, 0, 7, 0, 0, 0]));
    for (name, values) in [("data", "7,7"), ("%data", "7*2"), ("1", &file), ("data", "i16:7,0,7,0")]
    {
        let report = report(SCALE, &format!("--group-size 2 --arg {name}={values} --arg 2=2"));
        assert_both(&report, name, "0e0000000e000000");
    }
    let numbered = kernel("ptr addrspace(1) %0, i32 %1", "store i32 %1, ptr addrspace(1) %0");
    assert_both(&report(&numbered, "--arg %1=5"), "%0", "05000000");
}

#[test]
fn what_is_not_given_is_zero_and_has_no_end() {
    assert_both(&report(SCALE, "--groups 3"), "data", &"00".repeat(12));
    let report = report(SCALE, "--groups 3 --arg data=1,2");
    assert_eq!(report["verdict"], "not-run");
    assert_eq!(report["reason"], "the IR accesses memory outside its object (line 5)");
}

#[test]
fn a_resource_is_named_or_bound_and_an_unused_one_comes_back() {
    for (input, output) in [("In[2]", "Out"), ("0:1[2]", "0:0")] {
        let flags =
            format!("--arg {input}=9 --arg {output}=1,2 --arg 5:5=1.0 --arg push-constants=3");
        let report = report(&shader(), &flags);
        assert_both(&report, output, "0900000002000000");
        assert_both(&report, "5:5", "0000803f");
        assert_both(&report, "push-constants", "03000000");
    }
}

#[test]
fn globals_and_results_are_shown() {
    let text = "@step = external addrspace(1) global i32
        @sum = addrspace(1) global i32 40
        define spir_func <2 x i32> @add(<2 x i32> %step) {
          %by = load i32, ptr addrspace(1) @step
          %old = load i32, ptr addrspace(1) @sum
          %new = add i32 %old, %by
          store i32 %new, ptr addrspace(1) @sum
          ret <2 x i32> %step
        }";
    let report = report(text, "--arg @step=2 --arg %step=3,4");
    assert_both(&report, "sum", "2a000000");
    assert_both(&report, "result", "0300000004000000");
    human(text, "--arg step=1").assert_refused("several things have this name");
    human(text, "--arg sum=1").assert_refused("the module sets its first value");
    human(text, "--arg 1=1").assert_refused("`<2 x i32>` takes 2 values, not 1");
}

#[test]
fn a_wrong_argument_gets_the_names_and_types() {
    let folder = Folder::new();
    let short = format!("--arg factor=@{}", folder.file("short", [1, 2]));
    let list = "The function takes:
  1 or %data     any number of i32
  2 or %factor   i32
  3 or %scratch  nothing: it is local memory, which each group gets for itself
";
    for (flags, cause) in [
        ("--arg dat=1", "--arg dat: the function has nothing of this name"),
        ("--arg 0=1", "nothing of this name"),
        ("--arg 4=1", "nothing of this name"),
        ("--arg 0:0=1", "nothing of this name"),
        ("--arg data=1.5", "`1.5` is no value of the type `i32`"),
        ("--arg data=4294967296", "is no value of the type `i32`"),
        ("--arg data=1*x", "`x` is no count"),
        ("--arg data=int:1", "`int` is no type"),
        ("--arg data=0*99999999999", "the values take over 64 MiB"),
        ("--arg data=1 --arg data=2", "it is given twice"),
        ("--arg data=1 --arg 1=2", "given already, as `data`"),
        ("--arg factor=1,2", "`i32` takes 1 value, not 2"),
        ("--arg factor=", "`i32` takes 1 value, not 0"),
        ("--arg factor=i64:1", "`i32` takes 4 bytes, not 8"),
        (&short, "`i32` takes 4 bytes, not 2"),
        ("--arg scratch=1", "it is local memory"),
    ] {
        let ran = human(SCALE, &format!("{flags} --no-backend"));
        ran.assert_refused(cause);
        assert!(ran.stderr.ends_with(list) && ran.stdout.is_empty(), "{ran:?}");
    }
}

#[test]
fn wrong_options_are_refused() {
    let folder = Folder::new();
    let missing = format!("--arg data=@{}/missing", folder.path());
    for (flags, cause) in [
        ("--arg data", "expected NAME=1,2,3 or NAME=@FILE"),
        (&missing, "--arg data: cannot read"),
        ("--groups 0", "expected up to three numbers"),
        ("--group-size 1,1,1,1", "expected up to three numbers"),
        ("--subgroup-size 129", "1..=128"),
        ("--function other", "no function `other`\nThe functions are:\n  scale\n"),
    ] {
        human(SCALE, &format!("{flags} --no-backend")).assert_refused(cause);
    }
    human(&shader(), "--group-size 2,2 --no-backend")
        .assert_refused("the module sets the group size to 1, so it cannot be 2,2,1");
    assert_eq!(human(&shader(), "--group-size 1,1,1 --no-backend").status, 0);

    let two = format!("{SCALE}{}", kernel("", ""));
    human(&two, "--no-backend").assert_refused("--function\nThe functions are:\n  scale\n  k\n");
    assert_eq!(report(&two, "--no-backend --function @k")["function"], "k");
    human("; nothing", "--no-backend").assert_refused("the file defines no function");
}

#[test]
fn the_subgroup_size_is_the_users() {
    let body = "%size = call spir_func i32 @_Z22get_max_sub_group_sizev()
                store i32 %size, ptr addrspace(1) %out";
    let text = kernel("ptr addrspace(1) %out", body)
        + "declare spir_func i32 @_Z22get_max_sub_group_sizev()";
    assert_both(&report(&text, "--group-size 16 --subgroup-size 8"), "out", "08000000");
}

#[test]
fn a_long_buffer_is_shortened_around_its_differences() {
    let folder = Folder::new();
    let llc = folder.llc_after("s/mul i32/sdiv i32/");
    let flags = format!("--llc {llc} --groups 600 --arg data=0*300,4,0*150,6,0*148 --arg factor=2");
    let ran = human(SCALE, &flags);
    expect![[r#"
        %data: 600 x i32, 2 values differ
          [0]    both     0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0
          [16]   both     0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0
          … 256 values, unchanged (--all shows them)
          [288]  IR       0   0   0   0   0   0   0   0   0   0   0   0   8   0   0   0
                 SPIR-V   0   0   0   0   0   0   0   0   0   0   0   0   2   0   0   0
                                                                          ^
          … 144 values, unchanged (--all shows them)
          [448]  IR       0   0   0  12   0   0   0   0   0   0   0   0   0   0   0   0
                 SPIR-V   0   0   0   3   0   0   0   0   0   0   0   0   0   0   0   0
                                      ^
          … 128 values, unchanged (--all shows them)
          [592]  both     0   0   0   0   0   0   0   0
        %factor: i32 = 2"#]]
    .assert_eq(contents(&ran));
    assert!(ran.status == 1 && ran.stdout.contains("\ndiffers: "), "{ran:?}");
    assert!(ran.stdout.contains("error[miscompile/value]"), "{ran:?}");
    assert!(!human(SCALE, &format!("{flags} --all")).stdout.contains("--all shows"));

    let report = report(SCALE, &flags);
    assert_eq!(report["diagnostics"][0]["line"], 6);
    assert!(report["reason"].as_str().unwrap().starts_with("line 6: "), "{report:#}");
}

#[test]
fn a_difference_in_the_padding_is_shown() {
    let text = kernel("ptr addrspace(1) %out", "store i24 5, ptr addrspace(1) %out");
    let folder = Folder::new();
    let file = folder.file("bytes", [9; 4]);
    expect![[r#"
        %out: i24, shown with its padding, 1 value differs
          [0]  IR      5  9
               SPIR-V  5  0
                          ^"#]]
    .assert_eq(contents(&human(&text, &format!("--arg out=@{file}"))));
}

#[test]
fn undefined_bytes_are_shown_as_such() {
    let body = "store i32 poison, ptr addrspace(1) %out
                %next = getelementptr i32, ptr addrspace(1) %out, i32 1
                store i8 poison, ptr addrspace(1) %next";
    let text = kernel("ptr addrspace(1) %out", body);
    let flags = "--no-backend --arg out=1,0x1234,3";
    expect![[r#"
        %out: 3 x i32
          [0]       undef  0x000012??           3"#]]
    .assert_eq(contents(&human(&text, flags)));
    assert_eq!(buffer(&report(&text, flags), "out")["ir_undefined"], json!([[0, 5]]));
}

#[test]
fn what_is_printed_cannot_drive_the_terminal() {
    let text = kernel(
        "i32 %n",
        "call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %n)",
    ) + r#"@format = private addrspace(2) constant [10 x i8] c"\1B[2Jn=%d\0A\00"
             declare spir_func i32 @printf(ptr addrspace(2), ...)"#;
    let ran = human(&text, "--groups 2 --arg n=7");
    assert!(
        ran.stdout.contains("printed by both sides:\n  \u{FFFD}[2Jn=7\n  \u{FFFD}[2Jn=7\n"),
        "{ran:?}"
    );
    assert_eq!(report(&text, "--arg n=7")["spirv"]["printed"], "\x1b[2Jn=7\n");
}

#[test]
fn the_command_in_a_diagnostic_repeats_its_difference() {
    let folder = Folder::new();
    let pointers = "ptr addrspace(1) %in, ptr addrspace(1) %out";
    let boolean = "%a = load i32, ptr addrspace(1) %in
                   %less = icmp slt i32 %a, 0
                   %float = sitofp i1 %less to float
                   store float %float, ptr addrspace(1) %out";
    let minimum = "%least = call float @llvm.minimum.f32(float %0, float 1.0)
                   store float %least, ptr addrspace(1) %1";
    let same_name = "%a = load i32, ptr addrspace(1) @x
                     %product = mul i32 %a, %x
                     store i32 %product, ptr addrspace(1) %out";
    let same_name = kernel("i32 %x, ptr addrspace(1) %out", same_name)
        + "@x = external addrspace(1) global i32";
    let cases = [
        (kernel(pointers, boolean), ""),
        (kernel("float %0, ptr addrspace(1) %1", minimum), ""),
        // The difference is in a byte that belongs to no value.
        (kernel("ptr addrspace(1) %out", "store i24 5, ptr addrspace(1) %out"), ""),
        (same_name, "s/mul i32 %a, %x/mul i32 0, %x/"),
        (SCALE.to_owned(), "s/i64 %id/i64 0/"),
        (shader(), "s/store i32 %value/store i32 0/"),
    ];
    for (text, edit) in cases {
        let found = check(&text, &["--llc", &folder.llc_after(edit)]).diagnostics();
        let mut notes = found.iter().flat_map(|each| each["notes"].as_array().unwrap());
        let command = notes.find_map(|note| note.as_str()?.split_once("spirv-lens run - "));
        let (_, flags) = command.unwrap_or_else(|| panic!("{text}\n{found:#?}"));
        let ran = human(&text, &flags.replace('\'', ""));
        assert!(ran.status == 1 && ran.stdout.contains("\ndiffers: "), "{flags}\n{ran:?}");
    }
}

#[test]
fn invalid_output_is_run_with_a_warning() {
    let sizeless = "define spir_kernel void @k(ptr addrspace(1) %out) !reqd_work_group_size !0 {
          ret void
        }
        !0 = !{i32 0, i32 1, i32 1}";
    let ran =
        human(&format!("{SCALE}{sizeless}"), "--function scale --arg 1=2 --arg 2=3 --format json");
    assert!(ran.stderr.contains("warning: the SPIR-V is not valid"), "{ran:?}");
    assert_both(&ran.json(), "1", "06000000");
}

#[test]
fn the_ir_runs_alone_if_there_is_no_spirv() {
    let folder = Folder::new();
    let failing = folder.llc_that("@scale", "echo 'LLVM ERROR: out of luck' >&2; exit 1");
    for (flag, cause) in
        [("--no-backend", "turned off"), (&format!("--llc={failing}"), "out of luck")]
    {
        let report = report(SCALE, &format!("{flag} --arg data=2 --arg factor=3"));
        let data = buffer(&report, "data");
        assert_eq!([&data["ir"], &data["spirv"]], [&json!("06000000"), &Value::Null]);
        assert_eq!(report["verdict"], "not-run");
        assert!(report["reason"].as_str().unwrap().contains(cause), "{report:#}");
    }
}

#[test]
fn spirv_runs_alone() {
    let folder = Folder::new();
    let binary = folder.file("twice.spv", output_of(assembler().path, &["-o", "-", "-"], ASSEMBLY));
    let reports = [
        report(ASSEMBLY, "--arg data=21"),
        run(&["run", &binary, "--arg", "1=21", "--format", "json"], "").json(),
        run(&["run", &binary, "--arg", "1=21", "--format", "json", "--no-backend"], "").json(),
    ];
    for report in reports {
        let data = &report["buffers"][0];
        assert_eq!([&data["ir"], &data["spirv"]], [&Value::Null, &json!("2a000000")]);
        assert_eq!(report["function"], "twice");
    }
    let stop = &report(ASSEMBLY, "--arg data=")["spirv"]["stop"];
    assert_eq!(stop, "the SPIR-V accesses memory outside its object (line 12)");
    human(ASSEMBLY, "--no-backend").assert_refused("has to go through spirv-as");
    human(&ASSEMBLY.replace("OpIAdd", "OpAdd"), "").assert_refused("cannot be run: line 13");
}

#[test]
fn half_typed_ir_is_refused() {
    for broken in [SCALE.replace("%old, %factor", "%old,"), SCALE.replace("%old,", "%older,")] {
        for flags in ["", "--no-backend"] {
            human(&broken, flags).assert_refused("the module cannot be run: line ");
        }
    }
    for end in (0..SCALE.len()).step_by(13) {
        let ran = human(&SCALE[..end], "--no-backend");
        assert!(matches!(ran.status, 0 | 2), "{ran:?}");
    }
}

/// `budget` is what `run` states, and `kind` what `verify` does, whose budgets are its own.
#[track_caller]
fn assert_limited(text: &str, flags: &str, budget: &str, kind: &str) {
    let verified = run(&["verify", "-", "--runs", "1", "--format", "json"], text).json();
    for (result, cause) in [(&report(text, flags), budget), (&verified[0], kind)] {
        assert_eq!(result["verdict"], "not-run", "{result:#}");
        assert!(result["reason"].as_str().unwrap().contains(cause), "{result:#}");
    }
}

#[test]
fn an_endless_loop_ends_at_the_budget() {
    let body =
        "br label %loop\nloop:\nstore volatile i32 1, ptr addrspace(1) %out\nbr label %loop\nend:";
    let text = kernel("ptr addrspace(1) %out", body);
    assert_limited(&text, "--steps 5000", "does not end within 5000 steps (line ", " steps");
}

#[test]
fn deep_recursion_ends_at_the_budget() {
    let text = "define spir_func i32 @deep(i32 %n) {
          %result = call spir_func i32 @deep(i32 %n)
          ret i32 %result
        }";
    assert_limited(text, "", "nests over 1000 calls (line 2)", "nests over 1000 calls");
}

#[test]
fn a_huge_alloca_ends_at_the_budget() {
    let body = "%huge = alloca [2000000000 x [2000 x i32]]\nstore volatile i32 1, ptr %huge";
    assert_limited(&kernel("", body), "", "needs over 16 MiB of memory (line 2)", "MiB of memory");
}

#[test]
fn a_huge_memset_ends_at_the_budget() {
    let body =
        "call void @llvm.memset.p1.i64(ptr addrspace(1) %out, i8 %byte, i64 4000000000, i1 false)";
    let text = kernel("ptr addrspace(1) %out, i8 %byte", body);
    assert_limited(&text, "--steps 5000", "does not end within 5000 steps (line 2)", " steps");
}

#[test]
fn a_far_offset_is_a_limit_and_no_fault() {
    let body = "%far = getelementptr i32, ptr addrspace(1) %out, i64 100000000
                store i32 1, ptr addrspace(1) %far";
    let limit = "goes over 16 MiB into a buffer";
    assert_limited(&kernel("ptr addrspace(1) %out", body), "", limit, limit);
}

#[test]
fn a_vast_launch_ends_at_the_budget() {
    let limit = "has over 4096 invocations in a group";
    assert_limited(&shader().replace("1,1,1", "1024,1024,64"), "", limit, limit);

    let vast = "4000000000,4000000000,4000000000";
    for (flags, cause) in [("--group-size", limit), ("--groups", "does not end within 5000 steps")]
    {
        let report = report(SCALE, &format!("{flags} {vast} --steps 5000"));
        assert_eq!(report["verdict"], "not-run");
        assert!(report["reason"].as_str().unwrap().contains(cause), "{report:#}");
    }
}

#[test]
fn a_huge_stride_does_not_make_a_huge_buffer() {
    let shader = include_str!("../../samples/blur.spvasm")
        .replace("%floats ArrayStride 4", "%floats ArrayStride 4294967292");
    let ran = run(&["run", "-", "--format", "json"], shader);
    let left = ran.json()["buffers"][0]["spirv"].as_str().unwrap().len();
    assert!(left < 100, "{left}");
}
