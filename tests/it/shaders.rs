//! Real Vulkan IR: HLSL compiled by clang.

use std::process::Command;

use spirv_lens_llvm::Module;

use crate::support::{Folder, Ran, backend, check, files_in, run};

fn compiled() -> Vec<(String, String)> {
    let compile = |path: std::path::PathBuf| {
        let mut clang = Command::new("clang-22");
        clang.args(
            "-cc1 -triple spirv1.6-unknown-vulkan1.3-compute -x hlsl -hlsl-entry main -O3 -emit-llvm -o -".split(' '),
        );
        let ran =
            Ran::of(clang.arg("-include").arg(path.with_file_name("prelude.h")).arg(&path), "");
        assert_eq!(ran.status, 0, "{path:?}: {}", ran.stderr);
        (path.file_stem().unwrap().display().to_string(), ran.stdout)
    };
    files_in("tests/shaders")
        .into_iter()
        .filter(|path| path.extension().unwrap() == "hlsl")
        .map(compile)
        .collect()
}

#[test]
fn a_shader_that_the_tools_accept_gets_no_error() {
    let mut accepted = 0;
    for (name, text) in compiled() {
        let module = Module::parse(&text);
        if backend(22, &module).check(&module, |_| {}).unwrap().faults.is_empty() {
            accepted += 1;
            for flags in [&[][..], &["--no-backend"]] {
                assert_eq!(check(&text, flags).errors(), [], "{name} {flags:?}");
            }
        }
    }
    assert!(accepted >= 20, "{accepted}");
}

#[test]
fn their_access_chains_are_checked() {
    let (folder, shaders) = (Folder::new(), compiled());
    for (name, miscompile) in [
        ("static-struct", r"s/i64 16\b/i64 20/"),
        ("constant-array", r"s/i64 48\b/i64 32/"),
        ("components", r"s/i64 8\b/i64 4/"),
    ] {
        let (_, text) = shaders.iter().find(|shader| shader.0 == name).unwrap();
        let errors = check(text, &["--llc", &folder.llc_after(miscompile)]).errors();
        assert!(
            errors.len() == 1 && errors[0].1 == "access-chain/wrong-offset",
            "{name}: {errors:?}"
        );
    }
}

#[test]
fn fix_repairs_the_indexing_that_llc_crashes_on() {
    let folder = Folder::new();
    for (name, text) in
        compiled().into_iter().filter(|(name, _)| name == "nested" || name == "matrix")
    {
        let codes: Vec<String> =
            check(&text, &[]).errors().into_iter().map(|(_, code)| code).collect();
        assert_eq!(codes, ["access-chain/first-index"], "{name}");
        assert_eq!(run(&["check", "--fix", &folder.file("a.ll", text)], "").status, 0, "{name}");
    }
}
