//! OpenCL C and HLSL as input, through the real clang.

use serde_json::Value;

use crate::support::{Folder, Ran, clang, lens, line_of, output_of, run};

pub const KERNEL: &str = include_str!("../../samples/source/mask.cl");
pub const SHADER: &str = include_str!("../../samples/source/lowest_bit.hlsl");
/// llc fails on this without an extension.
pub const ATOMIC: &str = "\
kernel void sum(global atomic_float *total, global float *x) {
  float value = x[get_global_id(0)];
  atomic_fetch_add(total, value);
}
";

fn check_as(name: &str, text: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let folder = Folder::new();
    run(&[&["check", &folder.file(name, text), "--format", "json"], flags].concat(), "")
}

fn error(text: &str, needle: &str, code: &str) -> [(u32, String); 1] {
    [(line_of(text, needle), code.to_owned())]
}

#[test]
fn a_miscompile_is_on_its_source_line() {
    let kernel = check_as("a.cl", KERNEL, &[]);
    assert_eq!(kernel.errors(), error(KERNEL, "return -", "miscompile/value"));
    let origin = &kernel.diagnostics()[0]["origin"];
    assert_eq!(origin["inlined_at"][0]["line"], line_of(KERNEL, "masks[i] ="));
    assert_eq!(origin["inlined_at"].as_array().unwrap().len(), 1);

    let shader = check_as("a.hlsl", SHADER, &[]);
    assert_eq!(shader.errors(), error(SHADER, "firstbitlow", "miscompile/value"));
}

#[test]
fn a_fault_of_the_backend_is_on_its_source_line_and_is_told_once() {
    let kernel = check_as("a.cl", ATOMIC, &[]);
    assert_eq!(kernel.errors(), error(ATOMIC, "atomic_fetch", "capability/float-atomic"));
    assert!(kernel.problems_in(ATOMIC).starts_with("line 3: atomic_fetch_add\n"));
    assert_eq!(kernel.diagnostics()[0]["fixes"], Value::Array(vec![]));

    let barrier = SHADER.replace(
        "  positions[",
        "  __builtin_hlsl_group_memory_barrier_with_group_sync();\n  positions[",
    );
    let shader = check_as("a.hlsl", &barrier, &[]);
    assert_eq!(shader.errors(), error(&barrier, "barrier", "memory/semantics"));
}

#[test]
fn the_command_that_is_shown_makes_the_same_ir() {
    for sample in ["samples/source/mask.cl", "samples/source/lowest_bit.hlsl"] {
        let ran = run(&["diff", sample, "--format", "json", "--clang-arg=-DA='b c'"], "");
        let command = ran.json()["clang"].as_str().unwrap().to_owned();
        assert_eq!(ran.stderr, format!("compiled with: {command}\n"));
        let lines = ran.json()["ir"].as_array().unwrap().clone();
        let ir: String =
            lines.iter().map(|it| format!("{}\n", it["text"].as_str().unwrap())).collect();
        assert_eq!(String::from_utf8(output_of("sh", &["-c", &command], "")).unwrap(), ir);
    }
}

#[test]
fn each_command_speaks_in_lines_of_the_source() {
    let (path, store) = ("samples/source/mask.cl", line_of(KERNEL, "masks[i] ="));
    let json =
        |arguments: &[&str]| run(&[arguments, &[path, "--format", "json"]].concat(), "").json();
    let lines_with = |rows: &Value, word: &str| -> Vec<Value> {
        let rows = rows.as_array().unwrap().iter();
        let wanted = rows.filter(|row| row["text"].as_str().unwrap().contains(word));
        wanted.map(|row| row["line"].clone()).collect()
    };
    assert_eq!(lines_with(&json(&["diff", "--function", "below"])["spirv"], "OpStore"), [store]);
    assert_eq!(lines_with(&json(&["passes"])[0]["steps"][0]["lines"], "store"), [store]);
    assert_eq!(json(&["types"])[0]["line"], line_of(KERNEL, "kernel void"));
    assert!(json(&["verify"])[0]["reason"].as_str().unwrap().starts_with("line 3:"));
    assert!(json(&["run", "--arg", "limit=1"])["reason"].as_str().unwrap().starts_with("line 3:"));
    assert!(run(&["reduce", path, "--line", "3"], "").stdout.contains("sitofp i1"));
    assert!(run(&["passes", path, "--line", "3"], "").stdout.contains("G_SITOFP"));
    run(&["passes", path, "--line", "1"], "").assert_refused("line 1 has become no IR");
    run(&["format", path], "").assert_refused("is source code");
    run(&["test", path], "").assert_refused("is source code");
}

#[test]
fn diff_has_the_source_beside_the_ir_and_the_spirv() {
    let printed = run(&["diff", "samples/source/mask.cl"], "").stdout;
    let row = printed.lines().find(|row| row.contains("OpSLessThan")).unwrap();
    let columns: Vec<&str> = row.split('│').collect();
    assert!(columns[0].contains("3 return -(value") && columns[1].contains("icmp slt"), "{row}");
}

#[test]
fn the_stage_and_the_entry_point_are_found() {
    let text = "#define ENTRY(name) [numthreads(2, 1, 1)] void name()\nENTRY(clear) {}\n\
                float4 shade(float4 at : SV_Position) : SV_Target { return at; }\n";
    let first = check_as("a.hlsl", text, &[]);
    assert!(
        first.stderr.contains("-compute ") && first.stderr.contains("-Xclang clear"),
        "{first:?}"
    );
    assert!(first.diagnostics()[0]["message"].as_str().unwrap().ends_with("and not `shade`"));

    let chosen = check_as("a.hlsl", text, &["--entry", "shade"]);
    assert!(chosen.stderr.contains("-pixel ") && chosen.stdout == "[]\n", "{chosen:?}");
    check_as("a.hlsl", text, &["--entry", "other"]).assert_refused("it has `clear`, `shade`");
}

#[test]
fn the_flags_follow_what_the_source_uses() {
    assert!(check_as("a.cl", KERNEL, &[]).stderr.contains("-cl-std=CL1.2"));
    assert!(check_as("a.cl", ATOMIC, &[]).stderr.contains("-cl-std=CL2.0"));
    assert!(
        check_as("a.cl", KERNEL, &["--target-env", "opencl1.2"]).stderr.contains("spirv64v1.0")
    );
    let narrow =
        "RWStructuredBuffer<uint> b;\n[numthreads(1,1,1)] void main() { b[0] = (uint16_t)b[1]; }";
    assert_eq!(check_as("a.hlsl", narrow, &[]).status, 0);
}

#[test]
fn clangs_errors_are_at_their_place() {
    let folder = Folder::new();
    folder.file("broken.h", "\nint x = nothing;\n");
    let path = folder
        .file("a.cl", "// é\n#include \"broken.h\"\nkernel void k() { /* é */ missing = 1; }\n");
    let ran = run(&["check", &path, "--format", "json"], "");
    let [in_header, own] = &ran.diagnostics()[..] else { panic!("{ran:?}") };
    assert_eq!(
        (ran.status, &in_header["line"], &in_header["origin"]["line"]),
        (1, &2.into(), &2.into())
    );
    assert!(in_header["origin"]["file"].as_str().unwrap().ends_with("broken.h"));
    assert_eq!([&own["line"], &own["column"], &own["end_column"]], [3, 27, 34]);
    assert_eq!([&own["source"], &own["code"]], ["clang", "syntax/clang"]);

    assert_eq!(run(&["diff", &path, "--format", "json"], "").json()["diagnostics"][1], *own);
    let other = run(&["run", &path], "");
    assert!(other.status == 1 && other.stderr.contains("a.cl:3:27"), "{other:?}");
}

#[test]
fn what_cannot_be_compiled_has_its_cause_and_its_remedy() {
    let needs_header = SHADER.replace("__builtin_hlsl_elementwise_", "");
    let ran = check_as("a.hlsl", &needs_header, &[]);
    assert!(
        ran.diagnostics()[0]["message"].as_str().unwrap().contains("comes from hlsl.h"),
        "{ran:?}"
    );

    let helper = "float twice(float x) { return 2 * x; }";
    check_as("a.hlsl", helper, &[]).assert_refused("no entry point. Put `[numthreads");
    assert_eq!(check_as("a.cl", helper, &[]).diagnostics()[0]["code"], "backend/entry-point");
    check_as("a.cl", KERNEL, &["--clang", "/no/such"]).assert_refused("Install clang");
    check_as("a.cl", KERNEL, &["--no-backend"]).assert_refused("needs clang");
    check_as("a.hlsl", SHADER, &["--triple", "spirv64"]).assert_refused("leave the triple out");
    check_as("a.cl", KERNEL, &["--clang-arg=--no-such"]).assert_refused("--no-such");
    check_as("@a.cl", KERNEL, &[]).assert_refused("rename it");
}

#[test]
fn a_project_gives_defines_folders_and_the_version_and_nothing_else() {
    let folder = Folder::new();
    folder.file("headers/size.h", "#define TWICE (2 * SIZE)\n");
    let text =
        "#include <size.h>\nkernel void k(global int *p) { *p = TWICE + __OPENCL_C_VERSION__; }";
    let path = folder.file("kernels/a.cl", text);
    let with = |settings: &str| {
        folder.file("spirv-lens.toml", format!("[clang]\n{settings}"));
        run(&["run", &path], "")
    };
    let ran = with("defines = ['SIZE=21']\ninclude = ['headers']\nopencl = '3.0'");
    assert!(ran.stdout.contains("342"), "{ran:?}");
    with("arguments = ['-fplugin=x']").assert_refused("unknown field `arguments`");
    with("defines = ['@flags']").assert_refused("is no define");
    with("opencl = '2.0 -load x'").assert_refused("can be 1.0");
}

#[test]
fn a_folder_gives_its_sources_only_when_asked() {
    run(&["check", "samples/source"], "").assert_refused("--sources takes its source files");
    assert!(
        run(&["check", "--sources", "samples/source"], "").stdout.contains("2 errors in 2 files")
    );
}

#[test]
fn a_source_as_people_save_it_gives_the_same() {
    let clean = check_as("a.cl", KERNEL, &[]).problems_in(KERNEL);
    let windows = format!("\u{FEFF}{}", KERNEL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("A B.CL", windows.as_bytes()), ("é'.cl", &utf16)] {
        assert_eq!(check_as(name, bytes, &[]).problems_in(KERNEL), clean, "{name}");
    }
    let folder = Folder::new();
    folder.file("-a.cl", KERNEL);
    let ran = Ran::of(lens().current_dir(folder.path()).args(["check", "--", "-a.cl"]), "");
    assert!(ran.stdout.contains("-a.cl:3:"), "{ran:?}");
}

#[test]
fn a_comment_of_the_source_allows_a_rule() {
    let allowed =
        KERNEL.replace("limit);\n}\n\n", "limit); // spirv-lens: allow miscompile/value\n}\n\n");
    assert_eq!(check_as("a.cl", allowed, &[]).stdout, "[]\n");
}

#[test]
fn the_clang_is_that_of_the_backend() {
    let newest = clang(23).path.display().to_string();
    assert!(!check_as("a.cl", KERNEL, &[]).stderr.contains(&newest));
    assert!(check_as("a.cl", KERNEL, &["--backend", &newest]).stderr.contains(&newest));
}
