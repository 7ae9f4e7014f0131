//! Tools that misbehave.

use std::process::{Command, Stdio};

use spirv_lens_llvm::Module;

use crate::support::{Folder, Ran, check, lens, line_of, output_of, run};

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
    std::fs::read_to_string(pids).unwrap().lines().for_each(assert_has_ended);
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
    assert_eq!(
        check(text, &["--memory", "1024"]).errors(),
        [(4, "backend/out-of-memory".to_owned())]
    );
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nest = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(100_000), close.repeat(100_000))
    };
    for text in [
        format!("@g = global {} zeroinitializer", nest("[1 x ", "i8", "]")),
        format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "null", ", i32 1)")),
        format!("!0 = {}", nest("!{", "", "}")),
    ] {
        for arguments in [&["--no-backend"][..], &[]] {
            let ran = check(&text, arguments);
            assert_eq!(ran.errors(), [(1, "syntax/parse".to_owned())]);
            assert!(ran.stdout.contains("nested more than 500 deep"));
        }
        for command in ["diff", "reduce"] {
            run(&[command, "-"], &text).assert_refused("line 1: this is nested more than 500 deep");
        }
        assert!(run(&["compare", "-"], &text).stdout.contains("nested more than 500 deep"));
    }
}

#[test]
fn a_flood_or_a_compiler_that_goes_away_costs_one_diagnostic() {
    let folder = Folder::new();
    let flooding = folder.llc_that("4711", "exec yes >&2");
    let mut backend = crate::support::backend(22, &Module::parse(TEXT));
    (backend.compiler.path, backend.runner.limits.output) = (flooding.into(), 1 << 20);
    let faults = backend.check(&Module::parse(TEXT), |_| {}).unwrap().faults;
    assert!(
        matches!(&faults[..], [only] if only.diagnostic.code == "backend/output-limit" && TEXT[only.diagnostic.span].contains("4711"))
    );
    let ran = check(TEXT, &["--llc", &folder.llc_that("4711", "rm \"$0\"; kill -SEGV $$")]);
    assert_eq!(ran.errors(), [(1, "backend/setup".to_owned())]);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    let path = folder.file("huge.ll", "");
    std::fs::File::create(&path).unwrap().set_len(1 << 40).unwrap();
    run(&["check", &path], "").assert_refused("larger than 256 MiB");
    run(&["check", "-"], vec![b' '; (256 << 20) + 1]).assert_refused("larger than 256 MiB");
    #[cfg(target_os = "linux")]
    {
        let capped = [
            "-c",
            "ulimit -v 500000 && exec \"$0\" check \"$1\"",
            env!("CARGO_BIN_EXE_spirv-lens"),
            &path,
        ];
        Ran::of(Command::new("sh").args(capped).env("RAYON_NUM_THREADS", "1"), "")
            .assert_refused("larger than 256 MiB");
    }
}

#[test]
fn a_file_that_cannot_be_read_has_its_cause_named_once() {
    let ran = run(&["check", "missing.ll"], "");
    ran.assert_refused("cannot read missing.ll");
    assert_eq!(ran.stderr.matches("os error").count(), 1);
}

#[test]
fn an_interrupt_or_a_closed_pipe_leaves_no_child_and_no_file() {
    for is_interrupt in [true, false] {
        let (folder, temporary) = (Folder::new(), Folder::new());
        let fifo = format!("{}/fifo", folder.path());
        output_of("mkfifo", &[&fifo], "");
        let llc = folder.llc_that("4711", &format!("echo $$ > '{fifo}'; exec sleep 600"));
        // The first file is reported only once the second has started its compiler.
        let waiting = folder.script("waiting", &format!("[ \"$1\" = --version ] && exec '{llc}' --version\nmodule=$(cat)\ncase $module in *4711*) ;; *) while [ ! -e \"$0.go\" ]; do sleep 0.1; done;; esac\necho \"$module\" | '{llc}' \"$@\""));
        let mut command = lens();
        command.args([
            "check",
            &folder.file("a.ll", "?"),
            &folder.file("b.ll", TEXT),
            "--llc",
            &waiting,
            "--timeout",
            "600",
        ]);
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
