//! `check --fix`.

use std::fs;
use std::process::Command;

use expect_test::expect;

use crate::support::{Folder, Ran, VULKAN, lens_without_tools, run};

const ATOMICS: &str = "define spir_kernel void @k(ptr addrspace(1) %p) {
  %a = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  %b = atomicrmw fadd ptr addrspace(1) %p, float 2.0 monotonic
  %c = atomicrmw fmax ptr addrspace(1) %p, float 3.0 monotonic
  ret void
}
";
const BOTH: &str = "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max";

#[track_caller]
fn fixed(folder: &Folder, text: &str) -> String {
    let path = folder.file("a.ll", text);
    let ran = run(&["check", "--fix", &path], "");
    assert_eq!(ran.status, 0, "{ran:?}");
    fs::read_to_string(path).unwrap()
}

#[test]
fn extensions_go_where_the_flags_come_from() {
    let folder = Folder::new();
    assert_eq!(
        fixed(&folder, ATOMICS),
        format!("; RUN: llc -O0 --spirv-ext={BOTH} %s -o -\n{ATOMICS}")
    );
    assert_eq!(
        fixed(&folder, &format!("; RUN: llc -O0 %s\n{ATOMICS}")),
        format!("; RUN: llc --spirv-ext={BOTH} -O0 %s\n{ATOMICS}")
    );
    let configuration =
        folder.file("spirv-lens.toml", "# Ours.\nextensions = ['SPV_KHR_bfloat16'] # So far.\n");
    assert_eq!(fixed(&folder, ATOMICS), ATOMICS);
    assert_eq!(
        fs::read_to_string(configuration).unwrap(),
        "# Ours.\nextensions = ['SPV_KHR_bfloat16', \"SPV_EXT_shader_atomic_float_add\", \"SPV_EXT_shader_atomic_float_min_max\"] # So far.\n"
    );
}

#[test]
fn a_mark_and_line_breaks_are_kept() {
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let text = include_str!("../cases/call-spec-composite-two-types.ll");
    assert_eq!(fixed(&Folder::new(), &windows(text)), windows(&fixed(&Folder::new(), text)));
}

#[test]
fn a_new_instruction_is_aligned_with_the_one_before() {
    let text = "
                               OpCapability Addresses ; for pointers
                               OpCapability Linkage
                               OpMemoryModel Physical32 OpenCL
                        %u32 = OpTypeInt 32 0
                        %f32 = OpTypeFloat 32 ; the element
                        %one = OpConstant %u32 1
                         %v2 = OpTypeVector %f32 2
                      %to_v2 = OpTypePointer CrossWorkgroup %v2
                         %fn = OpTypeFunction %u32 %to_v2
                          %f = OpFunction %u32 None %fn
                          %p = OpFunctionParameter %to_v2
                      %entry = OpLabel
                          %y = OpAccessChain %to_v2 %p %one
                               OpReturnValue %one
                               OpFunctionEnd
";
    let folder = Folder::new();
    let path = folder.file("a.spvasm", text);
    assert_eq!(run(&["check", "--fix", "--no-backend", &path], "").status, 0);
    let fixed = fs::read_to_string(path).unwrap();
    let new_lines = fixed.lines().filter(|line| !text.contains(line));
    expect![[r#"
        |                               OpCapability Kernel
        |    %_ptr_CrossWorkgroup_f32 = OpTypePointer CrossWorkgroup %f32
        |                          %y = OpAccessChain %_ptr_CrossWorkgroup_f32 %p %one
    "#]]
    .assert_eq(&new_lines.map(|line| format!("|{line}\n")).collect::<String>());
}

#[test]
fn a_guess_is_not_applied() {
    let text = "define i32 @f(i32 %width) {\n  ret i32 %widht\n}\n";
    let folder = Folder::new();
    let path = folder.file("a.ll", text);
    assert_eq!(run(&["check", "--fix", "--no-backend", &path], "").status, 1);
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_file_that_cannot_be_written_back_as_it_was_is_refused() {
    let latin = [b"; caf\xE9\n", ATOMICS.as_bytes()].concat();
    let folder = Folder::new();
    let path = folder.file("a.ll", &latin);
    run(&["check", "--fix", "--no-backend", &path], "").assert_refused("not UTF-8");
    assert_eq!(fs::read(path).unwrap(), latin);
    run(&["check", "--fix", "--no-backend", "-"], ATOMICS).assert_refused("standard input");
}

#[test]
fn no_fix_is_offered_that_would_change_nothing() {
    let broken_list = "; RUN: llc --spirv-ext=+no=such
define spir_kernel void @k(ptr addrspace(1) %p, bfloat %b) {
  store bfloat %b, ptr addrspace(1) %p
  ret void
}";
    let twice_defined = include_str!("../../samples/blur.spvasm")
        .replace("%in_u32 =", "%shared_f32 = OpTypeBool\n%in_u32 =");
    let substituted_list = broken_list.replace("+no=such", "%list");
    let hidden = include_str!("../../samples/blur.spvasm")
        .replace("OpReturn\n", "OpReturn\n%shared_f32 = OpTypePointer Workgroup %u32\n");
    for (name, text) in [
        ("a.ll", broken_list),
        ("a.ll", &substituted_list),
        ("a.spvasm", &twice_defined),
        ("a.spvasm", &hidden),
    ] {
        let folder = Folder::new();
        let path = folder.file(name, text);
        assert_eq!(run(&["check", "--fix", "--no-backend", &path], "").status, 1);
        assert!(!run(&["check", "--fix", "--no-backend", &path], "").stderr.contains("fixed"));
    }
}

#[test]
fn a_flat_index_is_spread_over_the_dimensions_and_a_range_is_dropped() {
    let shader = |body: &str| {
        format!(
            "{VULKAN}@g = internal addrspace(10) global [4 x [4 x float]] zeroinitializer
@o = internal addrspace(10) global i32 0
define void @main() #0 {{
{body}
  store i32 %v, ptr addrspace(10) @o
  ret void
}}
!0 = !{{i32 0, i32 100}}
"
        )
    };
    let before = "  %p = getelementptr inbounds float, ptr addrspace(10) @g, i32 9
  %v = load i32, ptr addrspace(10) %p, align 4, !range !0";
    let after =
        "  %p = getelementptr inbounds [4 x [4 x float]], ptr addrspace(10) @g, i32 0, i32 2, i32 1
  %bits.1 = load float, ptr addrspace(10) %p, align 4
  %v = bitcast float %bits.1 to i32";
    assert_eq!(fixed(&Folder::new(), &shader(before)), shader(after));
}

#[test]
fn a_vload_keeps_its_name() {
    let text = include_str!("../cases/builtin-mangled-vload-pointee.ll");
    let folder = Folder::new();
    let path = folder.file("a.ll", text);
    assert_eq!(run(&["check", "--fix", &path], "").status, 1);
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_fix_that_brings_a_new_error_is_named_and_the_others_are_applied() {
    let text = "define spir_kernel void @k(i32 %i) {
  %a = alloca i32, i32 7
  store i32 %i, ptr %a
  %b = alloca i32, i32 8
  store i32 %i, ptr %b
  %c = alloca i32, i32 9
  store i32 %i, ptr %c
  ret void
}
";
    let folder = Folder::new();
    let llc = folder.llc_that("[8 x i32]", "echo 'LLVM ERROR: no such array' >&2; exit 1");
    let path = folder.file("a.ll", text);
    let ran = run(&["check", "--fix", "--llc", &llc, &path], "");
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        text.replace("i32, i32 7", "[7 x i32]").replace("i32, i32 9", "[9 x i32]"),
        "{ran:?}"
    );
    let refusal = "line 4: \"Allocate one [8 x i32]\" is not applied, because it would bring a new";
    assert!(ran.stderr.contains(refusal), "{ran:?}");
    assert!(!ran.stdout.contains("--fix does it"), "{ran:?}");
}

const KERNEL_HEADER: &str = "OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Physical32 OpenCL\n";

#[track_caller]
fn fixed_assembly(text: &str, flags: &[&str]) -> (String, Ran) {
    let folder = Folder::new();
    let path = folder.file("a.spvasm", text);
    let ran = run(&[&["check", "--fix", &path], flags].concat(), "");
    (fs::read_to_string(path).unwrap(), ran)
}

#[test]
fn the_rules_alone_refuse_a_fix_too() {
    let text = format!(
        "{KERNEL_HEADER}%u32 = OpTypeInt 32 0
%one = OpConstant %u32 1
%v2 = OpTypeVector %u32 2
%global_v2 = OpTypePointer CrossWorkgroup %v2
%local_u32 = OpTypePointer Workgroup %u32
%fn = OpTypeFunction %local_u32 %global_v2
%f = OpFunction %local_u32 None %fn
%p = OpFunctionParameter %global_v2
%entry = OpLabel
%y = OpAccessChain %local_u32 %p %one
OpReturnValue %y
OpFunctionEnd
"
    );
    let (after, ran) = fixed_assembly(&text, &["--no-backend"]);
    assert_eq!(after, text);
    assert!(ran.stderr.contains("line 14: \"Make the result type"), "{ran:?}");
}

#[test]
fn a_fault_that_the_validator_had_not_reached_is_not_held_against_a_fix() {
    let text = format!("{KERNEL_HEADER}%u64 = OpTypeInt 64 0\n%v = OpTypeVector %u64 7\n");
    let (after, ran) = fixed_assembly(&text, &[]);
    assert_eq!(after, text.replace("Linkage\n", "Linkage\nOpCapability Int64\n"), "{ran:?}");
    assert_eq!(ran.status, 1);
}

#[test]
fn a_fix_may_need_a_second_one() {
    let text = format!(
        "{KERNEL_HEADER}OpDecorate %u32 FunctionDenormModeINTEL 32 Preserve\n%u32 = OpTypeInt 32 0\n"
    );
    let (after, ran) = fixed_assembly(&text, &["--no-backend"]);
    let added =
        "OpCapability FunctionFloatControlINTEL\nOpExtension \"SPV_INTEL_float_controls2\"\n";
    assert_eq!(after, text.replace("OpMemoryModel", &format!("{added}OpMemoryModel")), "{ran:?}");
}

#[test]
fn a_configuration_that_is_not_above_the_file_is_left_alone() {
    let folder = Folder::new();
    let configuration = folder.file("here/spirv-lens.toml", "extensions = []\n");
    let path = folder.file("other/a.ll", ATOMICS);
    let mut command = lens_without_tools();
    command.current_dir(format!("{}/here", folder.path()));
    Ran::of(command.args(["check", "--fix", "--no-backend", "../other/a.ll"]), "");
    assert_eq!(fs::read_to_string(configuration).unwrap(), "extensions = []\n");
    assert!(fs::read_to_string(path).unwrap().contains(BOTH));
}

const ALLOCA: &str = "define spir_kernel void @k() {\n  %a = alloca i32, i32 8\n  store i32 0, ptr %a\n  ret void\n}\n";

#[cfg(unix)]
#[test]
fn a_fixed_file_is_the_same_file() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = Folder::new();
    let path = folder.file("a.ll", ALLOCA);
    let [hard, soft] = ["hard.ll", "soft.ll"].map(|name| format!("{}/{name}", folder.path()));
    fs::hard_link(&path, &hard).unwrap();
    symlink(&path, &soft).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let identity = || {
        let file = fs::metadata(&path).unwrap();
        (file.ino(), file.uid(), file.gid(), file.mode())
    };
    let before = identity();

    assert_eq!(run(&["check", "--fix", "--no-backend", &soft], "").status, 0);
    assert_eq!(identity(), before);
    assert_eq!(fs::read_to_string(hard).unwrap(), ALLOCA.replace("i32, i32 8", "[8 x i32]"));
    assert!(fs::symlink_metadata(soft).unwrap().is_symlink());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_loses_nothing() {
    // The limit is one block of 512 bytes, which the fixed text is longer than.
    let text = format!("{ATOMICS:<500}");
    let folder = Folder::new();
    let path = folder.file("a.ll", &text);
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" check --fix --no-backend "$1""#;
    let mut command = Command::new("sh");
    command.env("POSIXLY_CORRECT", "1");
    command.args(["-c", script, env!("CARGO_BIN_EXE_spirv-lens"), &path]);
    Ran::of(&mut command, "").assert_refused("it is unchanged");
    assert_eq!(fs::read_to_string(path).unwrap(), text);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
