//! Tools that misbehave, and input past the limits.

use std::process::{Command, Stdio};

use expect_test::expect;
use spirv_lens_llvm::Module;

use crate::support::{Folder, Ran, backend, check, lens, output_of, run};

/// The stand-ins for llc misbehave on the `4711`.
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
    expect![[r#"
        line 4: store i32 4711, ptr addrspace(1) %p
          error[backend/timeout]: llc does not get past this `store` within 4 s
    "#]]
    .assert_eq(&ran.problems_in(TEXT));
    std::fs::read_to_string(pids).unwrap().lines().for_each(assert_has_ended);
}

#[test]
fn a_failure_that_no_rule_and_no_pattern_knows_is_located() {
    let folder = Folder::new();
    let problems = |misbehaviour: &str| {
        check(TEXT, &["--llc", &folder.llc_that("4711", misbehaviour)]).problems_in(TEXT)
    };
    expect![[r#"
        line 4: store i32 4711, ptr addrspace(1) %p
          error[backend/error]: the backend refuses this `store`: something new
    "#]]
    .assert_eq(&problems("echo 'LLVM ERROR: something new' >&2; exit 1"));
    expect![[r#"
        line 4: store i32 4711, ptr addrspace(1) %p
          error[backend/crash]: llc crashes on this `store`
    "#]]
    .assert_eq(&problems("kill -KILL $$"));
    expect![[r#"
        line 4: store i32 4711, ptr addrspace(1) %p
          error[backend/invalid-output]: this `store` becomes invalid SPIR-V for spv1.6: its output is no SPIR-V module: it does not start with a SPIR-V header
    "#]].assert_eq(&problems("echo rubbish; exit"));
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
    expect![[r#"
        line 4: call void @llvm.memset.p1.i64(ptr addrspace(1) %p, i8 7, i64 2000000000, i1 false)
          error[backend/out-of-memory]: llc runs out of memory on the call to `@llvm.memset.p1.i64`
    "#]]
    .assert_eq(&check(text, &["--memory", "1024"]).problems_in(text));
}

#[test]
fn nesting_past_the_limit_is_an_error() {
    for text in too_deep() {
        assert_is_too_deep(&check(&text, &["--no-backend"]));
    }
}

#[test]
fn nesting_past_the_limit_is_not_given_to_llc() {
    for text in too_deep() {
        assert_is_too_deep(&check(&text, &[]));
        for command in ["diff", "reduce"] {
            run(&[command, "-"], &text).assert_refused("line 1: this is nested more than 500 deep");
        }
        assert!(run(&["compare", "-"], &text).stdout.contains("nested more than 500 deep"));
    }
}

/// A type, a constant and metadata that are each nested 100,000 deep.
fn too_deep() -> [String; 3] {
    let nest = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(100_000), close.repeat(100_000))
    };
    [
        format!("@g = global {} zeroinitializer", nest("[1 x ", "i8", "]")),
        format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "null", ", i32 1)")),
        format!("!0 = {}", nest("!{", "", "}")),
    ]
}

#[track_caller]
fn assert_is_too_deep(ran: &Ran) {
    assert_eq!(ran.errors(), [(1, "syntax/parse".to_owned())]);
    assert_eq!(ran.json()[0]["message"], "this is nested more than 500 deep, which is the limit");
}

#[test]
fn a_flood_of_output_costs_one_diagnostic() {
    let folder = Folder::new();
    let module = Module::parse(TEXT);
    let mut backend = backend(22, &module);
    backend.compiler.path = folder.llc_that("4711", "exec yes >&2").into();
    backend.runner.limits.output = 1 << 20;
    let faults = backend.check(&module, |_| {}).unwrap().faults;
    let [fault] = &faults[..] else { panic!("{} faults", faults.len()) };
    assert_eq!(fault.diagnostic.code, "backend/output-limit");
    assert_eq!(&TEXT[fault.diagnostic.span], "store i32 4711, ptr addrspace(1) %p");
    expect!["llc prints more than 1 MiB for this `store`"].assert_eq(&fault.diagnostic.message);
}

#[test]
fn a_compiler_that_goes_away_costs_one_diagnostic() {
    let folder = Folder::new();
    let llc = folder.llc_that("4711", "rm \"$0\"; kill -SEGV $$");
    let ran = check(TEXT, &["--llc", &llc]);
    assert_eq!(ran.errors(), [(1, "backend/setup".to_owned())]);
    assert!(ran.json()[0]["message"].as_str().unwrap().contains(&llc), "{ran:?}");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    let path = folder.file("huge.ll", "");
    std::fs::File::create(&path).unwrap().set_len(1 << 40).unwrap();
    let cause = "larger than 256 MiB";
    run(&["check", "--no-backend", &path], "").assert_refused(cause);
    run(&["check", "--no-backend", "-"], vec![b' '; (256 << 20) + 1]).assert_refused(cause);

    // It is refused before it is read, so that little memory is enough.
    if cfg!(target_os = "linux") {
        let script = r#"ulimit -v 500000 && exec "$0" check "$1""#;
        let mut capped = Command::new("sh");
        capped.args(["-c", script, env!("CARGO_BIN_EXE_spirv-lens"), &path]);
        Ran::of(capped.env("RAYON_NUM_THREADS", "1"), "").assert_refused(cause);
    }
}

#[test]
fn a_file_that_cannot_be_read_has_its_cause_named_once() {
    let ran = run(&["check", "--no-backend", "missing.ll"], "");
    ran.assert_refused("cannot read missing.ll");
    assert_eq!(ran.stderr.matches("os error").count(), 1);
}

#[test]
fn an_interrupt_or_a_closed_pipe_leaves_no_child_and_no_file() {
    for is_interrupt in [true, false] {
        let folder = Folder::new();
        let temporary = Folder::new();
        let fifo = format!("{}/fifo", folder.path());
        output_of("mkfifo", &[&fifo], "");
        let llc = folder.llc_that("4711", &format!("echo $$ > '{fifo}'; exec sleep 600"));
        // The first file is reported only once the second has started its compiler.
        let script = format!(
            r#"[ "$1" = --version ] && exec '{llc}' --version
               module=$(cat)
               case $module in *4711*) ;; *) while [ ! -e "$0.go" ]; do sleep 0.1; done;; esac
               echo "$module" | '{llc}' "$@""#
        );
        let mut command = lens();
        command.args(["check", &folder.file("a.ll", "?"), &folder.file("b.ll", TEXT)]);
        command.args(["--llc", &folder.script("waiting", &script), "--timeout", "600"]);
        let mut child = command
            .env("TMPDIR", temporary.path())
            .env("RAYON_NUM_THREADS", "2")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let pid = std::fs::read_to_string(&fifo).unwrap();
        drop(child.stdout.take());
        if is_interrupt {
            output_of("kill", &["-INT", &child.id().to_string()], "");
        } else {
            folder.file("waiting.go", "");
        }
        assert_eq!(child.wait().unwrap().code(), Some(if is_interrupt { 130 } else { 2 }));
        assert_has_ended(pid.trim());
        assert_eq!(std::fs::read_dir(temporary.path()).unwrap().count(), 0);
    }
}

fn assert_has_ended(pid: &str) {
    let state = Ran::of(Command::new("ps").args(["-o", "stat=", "-p", pid]), "").stdout;
    assert!(state.is_empty() || state.starts_with('Z'), "{pid} is {state}");
}

#[test]
fn checking_ends_with_one_thread_for_all_files() {
    // So many items are checked in parallel.
    let globals: String =
        (0..600).map(|n| format!("@g{n} = addrspace(1) global i32 0\n")).collect();
    let text = format!("{}{globals}", include_str!("../../samples/saxpy.ll"));
    let folder = Folder::new();
    let files = ["a.ll", "b.ll"].map(|name| folder.file(name, &text));
    let ran = Ran::of(lens().arg("check").args(files).env("RAYON_NUM_THREADS", "1"), "");
    assert!(ran.stdout.starts_with("No errors in 2 files. Ran 2 functions"), "{ran:?}");
}
