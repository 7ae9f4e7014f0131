//! Stepping through a run, on both sides.

use super::driver::{Explorer, with_llc};
use crate::support::Folder;

const SIZE: (u16, u16) = (220, 60);

/// Each invocation adds up the squares below its `n`, and stores the sum in a vector of a struct.
const SQUARES: &str = r#"target triple = "spirv64"
%Point = type { i32, <4 x i32> }
define spir_func i32 @square(i32 %v) noinline {
  %product = mul i32 %v, %v
  ret i32 %product
}
define spir_kernel void @sum(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = call spir_func i32 @square(i32 %i)
  %more = add i32 %total, %term
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %slot = getelementptr %Point, ptr addrspace(1) %out, i64 %id, i32 1, i32 0
  store i32 %more, ptr addrspace(1) %slot
  ret void
}
declare spir_func i64 @_Z13get_global_idj(i32)
"#;

/// With `n` at 5, and the cursor on the call.
fn squares(folder: &Folder) -> Explorer {
    let mut explorer = Explorer::open(folder.file("a.ll", SQUARES), SIZE, with_llc());
    explorer.keys("14Gvaj\n\x08\x08\x085\n");
    explorer
}

/// The row of the screen that has the instruction which has run last.
#[track_caller]
fn assert_is_at(explorer: &Explorer, parts: &[&str]) {
    let screen = explorer.screen();
    let is_it = |row: &str| row.contains('»') && parts.iter().all(|part| row.contains(part));
    assert!(screen.lines().any(is_it), "not at {parts:?} in\n{screen}");
}

#[test]
fn an_iteration_is_chosen_and_both_sides_follow() {
    let folder = Folder::new();
    let mut explorer = squares(&folder);
    explorer.shows("the two sides agree on your input");
    assert_is_at(explorer.keys("=4\n"), &["%term = call", "OpFunctionCall", "» 9 (4/5)"]);
    explorer.shows("9  from %i = 3");
    assert_is_at(explorer.keys("+"), &["» 16 (5/5)"]);
    explorer.keys("+").shows("this line runs 5 times");
    assert_is_at(explorer.keys("2-"), &["» 4 (3/5)"]);
}

#[test]
fn steps_go_into_a_call_over_it_out_of_it_and_back() {
    let folder = Folder::new();
    let mut explorer = squares(&folder);
    assert_is_at(explorer.keys("=3\n,"), &["%total = phi", "» 1 (3/5)"]);
    assert_is_at(explorer.keys("2s"), &["%product = mul", "» 4 (3/5)"]);
    assert_is_at(explorer.keys("u"), &["%term = call", "» 4 (3/5)"]);
    assert_is_at(explorer.keys("S"), &["ret i32 %product"]);
    assert_is_at(explorer.keys("u."), &["%more = add", "» 5 (3/5)"]);
    assert_is_at(explorer.keys("ls"), &["OpIAdd", "» 3 (3/5)"]);
}

#[test]
fn a_pointer_reads_as_what_it_points_to_and_a_buffer_is_watched() {
    let folder = Folder::new();
    let mut explorer = squares(&folder);
    assert_is_at(explorer.keys("I3\n20GR"), &["» &%out[3].1.x"]);
    assert_is_at(explorer.keys("sW\n"), &["» %out[3].1.x ← 30"]);
    explorer.shows("%out[0…] │ 0 30 0 0 0 │ 0 30 0 0 0");
    explorer.keys(")").shows("the run has 4 invocations");
}

#[test]
fn a_wrong_argument_is_refused_and_the_run_stays() {
    let folder = Folder::new();
    let mut explorer = squares(&folder);
    explorer.keys("aj\nx\n").shows("n: ");
    explorer.keys("j").shows("(1/5)");
}

#[test]
fn the_run_follows_an_edit_on_the_same_input() {
    let folder = Folder::new();
    let mut explorer = squares(&folder);
    folder.file("a.ll", SQUARES.replace("mul i32", "add i32"));
    explorer.send(spirv_lens_tui::Message::CHANGED);
    assert_is_at(explorer.keys("21GR"), &["← 20"]);
}

#[test]
fn without_a_backend_the_ir_runs_alone() {
    let options = spirv_lens_engine::Options { no_backend: true, ..Default::default() };
    let mut explorer = Explorer::open("samples/saxpy.ll", SIZE, options);
    assert_is_at(explorer.keys("v17GR"), &["%scaled = fmul"]);
    explorer.shows("only the IR has run, since the backend is turned off");
}

#[test]
fn each_miscompile_opens_at_a_difference() {
    let mut files = crate::support::files_in("tests/miscompiles");
    files.retain(|path| {
        path.extension().unwrap() == "ll" && !path.to_string_lossy().ends_with(".ok.ll")
    });
    assert!(!files.is_empty());
    for path in files {
        let mut explorer = Explorer::open(&path, SIZE, with_llc());
        let screen = explorer.keys("D").screen();
        assert!(screen.contains("the miscompile's input"), "{}:\n{screen}", path.display());
        assert!(screen.contains('»'), "{}:\n{screen}", path.display());
    }
}
