//! Real Vulkan IR: HLSL compiled by clang.

use std::path::Path;
use std::process::Command;

use expect_test::expect;
use spirv_lens_llvm::Module;

use crate::support::{Folder, Ran, backend, check, files_in, root, run};

fn compile(path: &Path) -> String {
    let mut clang = Command::new("clang-22");
    clang.args(["-cc1", "-triple", "spirv1.6-unknown-vulkan1.3-compute", "-x", "hlsl"]);
    clang.args(["-hlsl-entry", "main", "-O3", "-emit-llvm", "-o", "-"]);
    clang.arg("-include").arg(path.with_file_name("prelude.h")).arg(path);
    let ran = Ran::of(&mut clang, "");
    assert_eq!(ran.status, 0, "{path:?}: {}", ran.stderr);
    ran.stdout
}

fn shader(name: &str) -> String {
    compile(&root().join(format!("tests/shaders/{name}.hlsl")))
}

#[test]
fn a_shader_that_the_tools_accept_gets_no_error() {
    let mut accepted = 0;
    for path in files_in("tests/shaders").iter().filter(|path| path.extension().unwrap() == "hlsl")
    {
        let text = compile(path);
        let module = Module::parse(&text);
        let verdict = backend(22, &module).check(&module, |_| {}).unwrap();
        if verdict.faults.is_empty() {
            accepted += 1;
            assert_eq!(check(&text, &[]).errors(), [], "{path:?}");
            assert_eq!(check(&text, &["--no-backend"]).errors(), [], "{path:?}");
        }
    }
    assert!(accepted >= 20, "{accepted}");
}

#[test]
fn their_access_chains_are_checked() {
    let folder = Folder::new();
    let mut problems = String::new();
    for (name, miscompile) in [
        ("static-struct", r"s/i64 16\b/i64 20/"),
        ("constant-array", r"s/i64 48\b/i64 32/"),
        ("components", r"s/i64 8\b/i64 4/"),
    ] {
        let text = shader(name);
        problems += &check(&text, &["--llc", &folder.llc_after(miscompile)]).problems_in(&text);
    }
    expect![[r#"
        line 22: %4 = load i32, ptr addrspace(10) getelementptr inbounds nuw (i8, ptr addrspace(10) @_ZL6bounds, i64 16), align 1
          error[access-chain/wrong-offset]: this addresses byte 16, but its access chain addresses byte 20
        line 26: %3 = load <4 x float>, ptr addrspace(12) getelementptr inbounds nuw (i8, ptr addrspace(12) @taps, i64 48), align 16
          error[access-chain/wrong-offset]: this addresses byte 48, but its access chain addresses byte 32
        line 20: %8 = getelementptr inbounds nuw i8, ptr addrspace(11) %2, i64 8
          error[access-chain/wrong-offset]: this addresses byte 8, but its access chain addresses byte 4
    "#]].assert_eq(&problems);
}

#[test]
fn fix_repairs_the_indexing_that_llc_crashes_on() {
    let folder = Folder::new();
    let mut problems = String::new();
    for name in ["matrix", "nested"] {
        let text = shader(name);
        problems += &check(&text, &[]).problems_in(&text);
        assert_eq!(run(&["check", "--fix", &folder.file("a.ll", text)], "").status, 0, "{name}");
    }
    expect![[r#"
        line 30: %arrayidx11.i = getelementptr inbounds nuw <4 x float>, ptr addrspace(11) %5, i64 %idxprom.i
          error[access-chain/first-index]: the first index `%idxprom.i` steps over whole `<4 x float>`s from `%5` (`%struct.Rows`)
        line 18: %arrayidx.i = getelementptr inbounds nuw %struct.Light, ptr addrspace(11) %2, i64 %idxprom.i
          error[access-chain/first-index]: the first index `%idxprom.i` steps over whole `%struct.Light`s from `%2` (`%struct.Scene`)
    "#]].assert_eq(&problems);
}
