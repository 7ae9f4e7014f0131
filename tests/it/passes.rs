//! `passes`.

use serde_json::Value;

use crate::support::{LLVM_VERSIONS, clang, llc, run};

fn steps(arguments: &[&str]) -> Vec<Value> {
    let ran = run(&[&["passes", "--format", "json"], arguments].concat(), "");
    ran.json()[0]["steps"].as_array().unwrap().clone()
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
        // Each search goes on where the last one ended, so the stages have to come in this order.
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
        for tag in ["!dbg", "debug-location", "<0x"] {
            assert!(!all.contains(tag), "{all}");
        }
    }
}

#[test]
fn each_pass_that_changes_a_shader_is_explained() {
    let shader = "samples/tour/5-structured-control-flow.ll";
    for tool in [llc(22), clang(23)] {
        let steps = steps(&[shader, "--backend", tool.path.to_str().unwrap()]);
        // The first step is the input.
        for step in &steps[1..] {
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
        let last = steps.last().unwrap();
        assert_eq!(last["name"], pass);
        assert!(last["failure"].is_string(), "{last:#}");
    }
    let ran = run(&["passes", "samples/broken/shader-crash.ll", "--line", "12"], "");
    assert_eq!(ran.status, 1, "{ran:?}");
    assert!(ran.stdout.contains("llvm.spv.ptrcast"), "{ran:?}");
    assert!(ran.stdout.contains("fails here"), "{ran:?}");
}

#[test]
fn a_line_outside_the_functions_is_refused() {
    run(&["passes", "samples/saxpy.ll", "--line", "2"], "")
        .assert_refused("line 2 is in no function");
    run(&["passes", "samples/saxpy.ll", "--line", "99"], "").assert_refused("there is no line 99");
    run(&["passes", "samples/saxpy.ll", "--backend", "llvm-spirv"], "").assert_refused("no passes");
}
