//! C++ names, as SYCL and HIP have them.

use crate::support::editor::Editor;
use crate::support::{check, run};

const MODULE: &str = "\
define spir_func i32 @_ZN4blur5applyIiEET_S1_(i32 %x) {
  ret i32 %x
}
define spir_func float @_ZN4blur5applyIfEET_S1_(float %x) {
  ret float %x
}
define spir_kernel void @_ZTSZ4mainE6vecadd() {
  call spir_func void @_ZN4blur4stepEv()
  ret void
}
define spir_func void @_ZN4blur4stepEv() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  ret void
}
declare spir_func i64 @_Z13get_global_idj(i32)
";

#[test]
fn a_function_is_chosen_by_any_form_of_its_name() {
    for (name, symbol) in [
        ("_ZN4blur4stepEv", "_ZN4blur4stepEv"),
        ("blur::step", "_ZN4blur4stepEv"),
        ("step", "_ZN4blur4stepEv"),
        ("blur::apply<int>", "_ZN4blur5applyIiEET_S1_"),
        ("blur::apply<float>( float )", "_ZN4blur5applyIfEET_S1_"),
        ("vecadd", "_ZTSZ4mainE6vecadd"),
    ] {
        let ran = run(&["run", "-", "--function", name, "--format", "json"], MODULE);
        assert_eq!(ran.json()["function"], symbol);
    }
    for command in ["diff", "passes", "verify"] {
        assert!(run(&[command, "-", "--function", "step"], MODULE).stdout.contains("blur::step"));
        run(&[command, "-", "--function", "apply"], MODULE)
            .assert_refused("choose one of `blur::apply<float>(float)`, `blur::apply<int>(int)`");
    }
}

#[test]
fn messages_are_demangled() {
    let recursive = MODULE.replace("  %id =", "  call spir_func void @_ZN4blur4stepEv()\n  %id =");
    let problems =
        check(&recursive, &["--no-backend", "--triple", "spirv1.6-unknown-vulkan1.3-compute"])
            .problems_in(&recursive);
    assert!(problems.contains("`blur::step`"), "{problems}");
}

#[test]
fn the_outline_is_demangled_except_for_builtins() {
    let outline = Editor::editing(MODULE).ask_all("documentSymbol");
    let names: Vec<&str> = outline.iter().map(|entry| entry["name"].as_str().unwrap()).collect();
    let expected = [
        "blur::apply<int>",
        "blur::apply<float>",
        "main::vecadd",
        "blur::step",
        "@_Z13get_global_idj",
    ];
    assert_eq!(names, expected);
}
