//! `check --fix`.

use std::fs;

use expect_test::expect;

use crate::support::{Folder, run};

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
    let text = include_str!("../cases/builtin-mangled-vload-pointee.ll");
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
