//! `passes`.

use serde_json::Value;

use crate::support::{Folder, LLVM_VERSIONS, clang, llc, run};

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

/// The name, the title and the failure of the last step.
fn ending(arguments: &[&str]) -> [String; 3] {
    let last = steps(arguments).pop().unwrap();
    ["name", "title", "failure"].map(|field| last[field].as_str().unwrap_or_default().to_owned())
}

#[test]
fn a_pass_that_prints_no_dump_is_named_when_it_fails() {
    for tool in LLVM_VERSIONS.map(llc).into_iter().chain([clang(23)]) {
        let backend = tool.path.to_str().unwrap();
        let [name, _, failure] =
            ending(&["tests/cases/capability-atomic-fadd.ll", "--backend", backend]);
        assert_eq!(name, "spirv-module-analysis", "{tool}");
        assert!(failure.ends_with("SPV_EXT_shader_atomic_float_add"), "{tool}: {failure}");
    }
}

#[test]
fn the_failure_is_the_verifiers_complaint_and_no_dump() {
    let [name, _, failure] = ending(&["tests/cases/type-aggregate-phi.ll"]);
    assert_eq!(name, "verify");
    assert!(failure.ends_with(": PHI node operands are not the same type as the result!"));
}

#[test]
fn each_function_is_shown_with_its_own_failure() {
    let folder = Folder::new();
    let module = "\
define spir_kernel void @outer(ptr addrspace(1) %p) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  call spir_func void @inner(ptr addrspace(2) null, ptr null)
  ret void
}
define spir_func void @inner(ptr addrspace(2) %c, ptr %out) {
  %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
  store ptr addrspace(4) %g, ptr %out
  ret void
}
";
    let file = folder.file("two.ll", module);
    for (function, pass) in [("outer", "spirv-module-analysis"), ("inner", "instruction-select")] {
        let [name, ..] = ending(&[&file, "--function", function]);
        assert_eq!(name, pass, "{function}");
    }
}

#[test]
fn no_pass_is_blamed_for_a_failure_outside_the_passes() {
    let folder = Folder::new();
    let real = llc(22).path.display().to_string();
    let after_all_passes = format!(
        r#"[ "$1" = --version ] && exec '{real}' --version
           '{real}' "$@"
           echo 'LLVM ERROR: cannot write the module' >&2
           exit 1"#
    );
    let backend = folder.script("llc", &after_all_passes);
    let [name, title, failure] = ending(&["samples/saxpy.ll", "--backend", &backend]);
    assert_eq!([name, title], ["", "Unknown pass"]);
    assert!(failure.ends_with(": cannot write the module"), "{failure}");
}

#[test]
fn a_line_outside_the_functions_is_refused() {
    run(&["passes", "samples/saxpy.ll", "--line", "2"], "")
        .assert_refused("line 2 is in no function");
    run(&["passes", "samples/saxpy.ll", "--line", "99"], "").assert_refused("there is no line 99");
    run(&["passes", "samples/saxpy.ll", "--backend", "llvm-spirv"], "").assert_refused("no passes");
}

#[test]
fn machine_ir_has_the_words_of_the_output_and_can_be_raw() {
    let shader = "samples/source/lowest_bit.hlsl";
    let readable = run(&["passes", shader], "").stdout;
    for words in
        ["OpEntryPoint GLCompute, ", "\"main\"", "ArrayStride, 8", "GLSL.std.450, FindILsb"]
    {
        assert!(readable.contains(words), "no `{words}` in\n{readable}");
    }
    let raw = run(&["passes", shader, "--raw"], "").stdout;
    assert!(raw.contains("OpEntryPoint 5, ") && !raw.contains("ArrayStride"), "{raw}");

    for tool in LLVM_VERSIONS.map(llc) {
        let steps = steps(&["samples/saxpy.ll", "--backend", tool.path.to_str().unwrap()]);
        let lines = steps.iter().flat_map(|step| step["lines"].as_array().unwrap());
        let all: Vec<_> = lines.map(|line| line["readable"].as_str().unwrap()).collect();
        assert!(all.iter().any(|line| line.contains("BuiltIn, GlobalInvocationId")), "{tool}");
        // The words of a name have nine or ten digits. LLVM 20 leaves them behind as constants.
        let has_long_number = |line: &&&str| {
            !line.contains("G_CONSTANT")
                && line.split(|each: char| !each.is_ascii_digit()).any(|digits| digits.len() >= 9)
        };
        assert_eq!(all.iter().find(has_long_number), None, "{tool}");
    }
}

#[test]
fn a_long_function_has_the_steps_of_a_short_one() {
    let folder = Folder::new();
    let passes_for = |stores: usize| -> Vec<Value> {
        let body = "  store volatile i32 1, ptr addrspace(1) %p\n".repeat(stores);
        let text =
            format!("define spir_kernel void @k(ptr addrspace(1) %p) {{\n{body}  ret void\n}}\n");
        steps(&[&folder.file("k.ll", text)]).iter().map(|step| step["name"].clone()).collect()
    };
    let short = passes_for(5);
    assert!(short.len() > 4 && short.iter().all(Value::is_string));
    assert_eq!(passes_for(600), short);
}
