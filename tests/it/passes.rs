use serde_json::Value;

use crate::support::{LLVM_VERSIONS, clang, llc, run};

fn steps(arguments: &[&str]) -> Vec<Value> {
    run(&[&["passes", "--format", "json"], arguments].concat(), "").json()[0]["steps"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn a_line_is_followed_to_spirv_on_every_llvm() {
    for tool in LLVM_VERSIONS.map(llc).into_iter().chain([clang(23)]) {
        let steps = steps(&["samples/saxpy.ll", "--backend", tool.path.to_str().unwrap()]);
        let mut texts = steps
            .iter()
            .flat_map(|step| step["lines"].as_array().unwrap())
            .filter(|line| line["line"] == 13)
            .map(|line| line["text"].as_str().unwrap());
        for stage in [
            "= getelementptr",
            "= call ptr addrspace(1) (i1, ptr addrspace(1), ...) @llvm.spv.gep",
            "llvm.spv.assign.ptr.type",
            "G_INTRINSIC",
            "%px = OpInBoundsPtrAccessChain",
        ] {
            assert!(texts.any(|text| text.contains(stage)), "{tool}: {stage}");
        }
        let all = Value::from(steps).to_string();
        assert!(!["!dbg", "debug-location", "<0x"].iter().any(|tag| all.contains(tag)), "{all}");
    }
}

#[test]
fn each_pass_that_changes_a_shader_is_explained() {
    for tool in [llc(22), clang(23)] {
        for step in &steps(&[
            "samples/tour/5-structured-control-flow.ll",
            "--backend",
            tool.path.to_str().unwrap(),
        ])[1..]
        {
            assert!(step["explanation"].is_string(), "{tool}: {}", step["name"]);
        }
    }
}

#[test]
fn the_pass_that_fails_is_marked_after_those_before_it() {
    for (file, pass) in
        [("shader-crash", "spirv-legalize-bitcast"), ("constant-to-generic", "instruction-select")]
    {
        let steps = steps(&[&format!("samples/broken/{file}.ll")]);
        assert!(steps.iter().any(|step| step["name"] == "emit-intrinsics"));
        assert!(
            steps.last().is_some_and(|last| last["name"] == pass && last["failure"].is_string()),
            "{:#?}",
            steps.last()
        );
    }
    let printed = run(&["passes", "samples/broken/shader-crash.ll", "--line", "12"], "");
    assert!(
        printed.status == 1
            && printed.stdout.contains("llvm.spv.ptrcast")
            && printed.stdout.contains("fails here"),
        "{printed:?}"
    );
}

#[test]
fn a_line_outside_the_functions_is_refused() {
    run(&["passes", "samples/saxpy.ll", "--line", "2"], "")
        .assert_refused("line 2 is in no function");
    run(&["passes", "samples/saxpy.ll", "--line", "99"], "").assert_refused("there is no line 99");
    run(&["passes", "samples/saxpy.ll", "--backend", "llvm-spirv"], "").assert_refused("no passes");
}
