//! `SPIRV_LENS_LOG` and `SPIRV_LENS_LOG_FILE`. The editor's setting is tested in `lsp/log.rs`.

use crate::support::{Folder, Ran, lens, llc};

const SAXPY: &str = include_str!("../../samples/saxpy.ll");

fn check_with(variables: &[(&str, &str)], text: &str) -> Ran {
    Ran::of(lens().args(["check", "-"]).envs(variables.iter().copied()), text)
}

/// How often the log says that llc has compiled a module.
fn llc_runs(log: &str) -> usize {
    let path = llc(22).path.display().to_string();
    log.lines().filter(|line| line.contains(&path) && line.contains("-mtriple")).count()
}

#[test]
fn it_is_off_unless_asked_for() {
    let folder = Folder::new();
    let path = format!("{}/log", folder.path());
    assert_eq!(check_with(&[], SAXPY).stderr, "");
    assert_eq!(check_with(&[("SPIRV_LENS_LOG", "off")], SAXPY).stderr, "");
    assert_eq!(check_with(&[("SPIRV_LENS_LOG_FILE", &path)], SAXPY).stderr, "");
    assert!(!std::fs::exists(path).unwrap());
}

#[test]
fn info_has_each_command_line_and_leaves_the_output_alone() {
    let ran = check_with(&[("SPIRV_LENS_LOG", "info")], SAXPY);
    assert_eq!((ran.status, &ran.stdout), (0, &check_with(&[], SAXPY).stdout));
    assert!(llc_runs(&ran.stderr) > 0 && ran.stderr.contains("spirv-val"), "{ran:?}");
    assert!(ran.stderr.lines().all(|line| line.contains(" INFO ")), "{ran:?}");
}

#[test]
fn debug_has_more() {
    let ran = check_with(&[("SPIRV_LENS_LOG", "debug")], SAXPY);
    assert!(llc_runs(&ran.stderr) > 0 && ran.stderr.contains(" DEBUG "), "{ran:?}");
}

#[test]
fn it_says_which_prediction_was_withdrawn() {
    let folder = Folder::new();
    let patched = folder.llc_after("s/atomicrmw fadd/atomicrmw xchg/;s/float 1.0 mono/i32 1 mono/");
    let text = "define spir_kernel void @k(ptr addrspace(1) %p) {\n  \
                %v = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic\n  ret void\n}\n";
    let ran = check_with(&[("SPIRV_LENS_LOG", "info"), ("SPIRV_LENS_LLC", &patched)], text);
    let is_withdrawal = |line: &str| line.contains("withdr") && line.contains("capability/");
    assert!(!ran.stdout.contains("capability/"), "{ran:?}");
    assert!(ran.stderr.lines().any(is_withdrawal), "{ran:?}");
}

#[test]
fn a_file_is_appended_to() {
    let folder = Folder::new();
    let path = folder.file("log", "before\n");
    let ran = check_with(&[("SPIRV_LENS_LOG", "info"), ("SPIRV_LENS_LOG_FILE", &path)], SAXPY);
    assert_eq!(ran.stderr, "");
    let log = std::fs::read_to_string(path).unwrap();
    assert!(log.starts_with("before\n") && llc_runs(&log) > 0, "{log}");
}

#[test]
fn control_characters_are_replaced() {
    let folder = Folder::new();
    let real = llc(22).path.display().to_string();
    let odd = folder.script("llc\x1b[2J\nsecond line", &format!("exec '{real}' \"$@\""));
    let ran = check_with(&[("SPIRV_LENS_LOG", "info"), ("SPIRV_LENS_LLC", &odd)], SAXPY);
    assert!(ran.stderr.contains("llc\u{FFFD}[2J\u{FFFD}second line"), "{ran:?}");
    assert!(!ran.stderr.contains('\x1b'), "{ran:?}");
}

#[test]
fn a_wrong_level_or_file_is_refused() {
    check_with(&[("SPIRV_LENS_LOG", "loud")], SAXPY)
        .assert_refused("SPIRV_LENS_LOG is `loud`, but must be `off`, `info` or `debug`");
    let folder = Folder::new();
    check_with(&[("SPIRV_LENS_LOG", "info"), ("SPIRV_LENS_LOG_FILE", folder.path())], SAXPY)
        .assert_refused("cannot write the log to");
}
