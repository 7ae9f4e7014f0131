//! Tools that misbehave.

use std::process::Command;

use crate::support::{Folder, Ran, check, line_of};

const TEXT: &str = "
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  store i32 4711, ptr addrspace(1) %p
  store i32 3, ptr addrspace(1) %p
  ret void
}";

#[test]
fn a_hang_is_located_and_its_process_is_ended() {
    let folder = Folder::new();
    let pids = folder.file("pids", "");
    let llc = folder.llc_that("4711", &format!("sleep 600 & echo $! >> {pids}; wait"));
    let ran = check(TEXT, &["--llc", &llc, "--timeout", "4"]);
    assert_eq!(ran.errors(), [(line_of(TEXT, "4711"), "backend/timeout".to_owned())]);
    for pid in std::fs::read_to_string(pids).unwrap().lines() {
        let state = Ran::of(Command::new("ps").args(["-o", "stat=", "-p", pid]), "").stdout;
        assert!(state.is_empty() || state.starts_with('Z'), "{pid} is {state}");
    }
}

#[test]
fn a_failure_that_no_rule_and_no_pattern_knows_is_located() {
    let folder = Folder::new();
    for (misbehaviour, code) in [
        ("echo 'LLVM ERROR: something new' >&2; exit 1", "backend/error"),
        ("kill -KILL $$", "backend/crash"),
        ("echo rubbish; exit", "backend/invalid-output"),
    ] {
        let ran = check(TEXT, &["--llc", &folder.llc_that("4711", misbehaviour)]);
        assert_eq!(ran.errors(), [(line_of(TEXT, "4711"), code.to_owned())]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_located() {
    let text = "
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i8 1, ptr addrspace(1) %p
  call void @llvm.memset.p1.i64(ptr addrspace(1) %p, i8 7, i64 2000000000, i1 false)
  ret void
}";
    assert_eq!(check(text, &["--memory", "1024"]).errors(), [(4, "backend/out-of-memory".to_owned())]);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let text = format!("@g = global {}i8{} zeroinitializer", "[1 x ".repeat(100_000), "]".repeat(100_000));
    assert!(check(&text, &["--no-backend"]).stdout.contains("nested more than 500 deep"));
}
