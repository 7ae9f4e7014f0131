//! What the tests share: the real tools, the built binary, and folders to run it in.

pub mod editor;

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::io::{Seek, Write as _};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use spirv_lens_backend::{Backend, Program, Runner, Tool};
use spirv_lens_base::TargetChoice;
use spirv_lens_llvm::Module;

pub const LLVM_VERSIONS: [u32; 3] = [20, 21, 22];
pub const VULKAN: &str = "target triple = \"spirv1.6-unknown-vulkan1.3-compute\"\n\
                          attributes #0 = { \"hlsl.numthreads\"=\"1,1,1\" \"hlsl.shader\"=\"compute\" }\n";

/// llc 22 makes 1.0 of this -1.0, and no rule knows that.
pub const MISCOMPILED: &str = "\
define spir_kernel void @k(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %less = icmp slt i32 %a, %b
  %sign = sitofp i1 %less to float
  store float %sign, ptr addrspace(1) %out
  ret void
}
";
/// This cannot be run: nobody knows what its callee does.
pub const NOT_RUNNABLE: &str = "\
declare spir_func void @elsewhere()
define spir_kernel void @opaque() {
  call spir_func void @elsewhere()
  ret void
}
";

pub fn llc(major: u32) -> Tool {
    static FOUND: LazyLock<Vec<Tool>> = LazyLock::new(|| Program::Llc.search(true).capable);
    of_version(&FOUND, "llc", major)
}

pub fn clang(major: u32) -> Tool {
    static FOUND: LazyLock<Vec<Tool>> = LazyLock::new(|| Program::Clang.search(true).capable);
    of_version(&FOUND, "clang", major)
}

fn of_version(tools: &[Tool], name: &str, major: u32) -> Tool {
    match tools.iter().find(|tool| tool.version.major() == major) {
        Some(tool) => tool.clone(),
        None => panic!("no {name} {major}: scripts/test installs it"),
    }
}

/// A valid module of that many kernels, of 10 lines each.
pub fn kernels(count: usize) -> String {
    (0..count).map(kernel).collect()
}

fn kernel(number: usize) -> String {
    format!(
        "define spir_kernel void @k{number}(ptr addrspace(1) %p, i32 %n) {{
entry:
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %n
  %v = load i32, ptr addrspace(1) %a
  %w = add i32 %v, {number}
  %x = mul i32 %w, %n
  store i32 %x, ptr addrspace(1) %a
  ret void
}}

"
    )
}

pub fn validator() -> Tool {
    static FOUND: LazyLock<Tool> =
        LazyLock::new(|| Program::SpirvVal.find(None).expect("scripts/test installs it"));
    FOUND.clone()
}

pub fn assembler() -> Tool {
    static FOUND: LazyLock<Tool> =
        LazyLock::new(|| Program::SpirvAs.find(None).expect("scripts/test installs it"));
    FOUND.clone()
}

/// What a program prints, given `input`. It has to succeed.
pub fn output_of(
    program: impl AsRef<OsStr>,
    arguments: &[&str],
    input: impl AsRef<[u8]>,
) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    let output = Command::new(&program).args(arguments).stdin(file).output();
    let output = output.unwrap_or_else(|error| {
        panic!("{:?}: {error}; scripts/test installs it", program.as_ref())
    });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The tools, for the triple that the module declares.
pub fn backend(major: u32, module: &Module) -> Backend {
    let triple = module.triple().map(|(_, triple)| triple.parse().unwrap());
    let target = TargetChoice { triple, ..Default::default() }.with_defaults();
    Backend {
        compiler: llc(major),
        validator: Some(validator()),
        target,
        runner: Runner::default(),
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files of a folder of the project, in order.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|path| path.is_file()).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

/// The texts of the cases in assembly that have no fault.
pub fn valid_assembly_cases() -> Vec<String> {
    files_in("tests/cases")
        .into_iter()
        .filter(|path| path.to_str().unwrap().ends_with(".ok.spvasm"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

/// The lines that end in `; fault`.
pub fn marked_lines(text: &str) -> Vec<u32> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.ends_with("; fault"))
        .map(|(number, _)| number)
        .collect()
}

/// The first line that contains `needle`.
pub fn line_of(text: &str, needle: &str) -> u32 {
    match text.lines().position(|line| line.contains(needle)) {
        Some(index) => index as u32 + 1,
        None => panic!("no `{needle}`"),
    }
}

/// The binary, with LLVM 22 as its backend.
pub fn lens() -> Command {
    let mut command = binary();
    command.env("SPIRV_LENS_LLC", llc(22).path);
    command
}

/// The binary, with a missing file named as each tool. A test that passes with it needs none.
pub fn lens_without_tools() -> Command {
    let mut command = binary();
    for variable in ["SPIRV_LENS_LLC", "SPIRV_LENS_SPIRV_AS", "SPIRV_LENS_SPIRV_VAL"] {
        command.env(variable, "/no/such/tool");
    }
    command
}

fn binary() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spirv-lens"));
    command.current_dir(root()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    for variable in ["CLICOLOR_FORCE", "SPIRV_LENS_LOG", "SPIRV_LENS_LOG_FILE"] {
        command.env_remove(variable);
    }
    command
}

/// A command that has ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The command may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// The diagnostics of `check --format json`.
    pub fn diagnostics(&self) -> Vec<Value> {
        self.json().as_array().unwrap().clone()
    }

    /// The line and the code of each error.
    pub fn errors(&self) -> Vec<(u32, String)> {
        let mut errors = Vec::new();
        for diagnostic in self.diagnostics() {
            if diagnostic["severity"] == "error" {
                let line = diagnostic["line"].as_u64().unwrap() as u32;
                errors.push((line, diagnostic["code"].as_str().unwrap().to_owned()));
            }
        }
        errors
    }

    /// Each error and warning on two lines: what it marks in `text`, and what it says.
    pub fn problems_in(&self, text: &str) -> String {
        let mut problems = String::new();
        for diagnostic in self.diagnostics().iter().filter(|each| each["severity"] != "note") {
            let [severity, code, message] =
                ["severity", "code", "message"].map(|key| diagnostic[key].as_str().unwrap());
            let marked = marked_text(diagnostic, text);
            writeln!(problems, "line {}: {marked}", diagnostic["line"]).unwrap();
            writeln!(problems, "  {severity}[{code}]: {message}").unwrap();
        }
        problems
    }

    pub fn error_lines(&self) -> Vec<u32> {
        self.errors().into_iter().map(|(line, _)| line).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.status == 2 && self.stderr.contains(cause), "{self:?}");
    }
}

/// What a diagnostic's span has of its first line.
fn marked_text(diagnostic: &Value, text: &str) -> String {
    let index = |key: &str| diagnostic[key].as_u64().unwrap() as usize - 1;
    let line = text.lines().nth(index("line")).unwrap_or_default();
    let end = if index("end_line") == index("line") { index("end_column") } else { usize::MAX };
    line.chars().take(end).skip(index("column")).collect()
}

/// Runs the binary. With `--no-backend` it has no tools, so that the test needs none either.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    if arguments.contains(&"--no-backend") {
        return run_without_tools(arguments, input);
    }
    Ran::of(lens().args(arguments), input)
}

/// For a command that needs no tool and has no `--no-backend`, such as `format`.
pub fn run_without_tools(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    Ran::of(lens_without_tools().args(arguments), input)
}

/// `check --format json` of `text`.
pub fn check(text: &str, flags: &[&str]) -> Ran {
    run(&[&["check", "-", "--format", "json"], flags].concat(), text)
}

/// A folder that is removed at the end of the test.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// A shell script. Another process writes it: a file that this one holds open while it forks
    /// cannot be run.
    pub fn script(&self, name: &str, body: &str) -> String {
        let path = format!("{}/{name}", self.path());
        let mut write = Command::new("sh");
        write.args(["-c", "cat > \"$0\" && chmod +x \"$0\"", &path]);
        assert_eq!(Ran::of(&mut write, format!("#!/bin/sh\n{body}\n")).status, 0);
        path
    }

    /// llc 22, as if it were patched: it compiles the module as `sed` has changed it.
    pub fn llc_after(&self, edit: &str) -> String {
        let real = llc(22).path.display().to_string();
        let body = format!(
            r#"[ "$1" = --version ] && exec '{real}' --version
               sed -E '{edit}' | '{real}' "$@""#
        );
        self.script("llc", &body)
    }

    /// llc 22, except that it runs `misbehaviour` for a module that contains `trigger`.
    pub fn llc_that(&self, trigger: &str, misbehaviour: &str) -> String {
        let real = llc(22).path.display().to_string();
        let body = format!(
            r#"[ "$1" = --version ] && exec '{real}' --version
               module=$(cat)
               case $module in *'{trigger}'*) {misbehaviour};; esac
               printf '%s\n' "$module" | '{real}' "$@""#
        );
        self.script("llc", &body)
    }
}
