pub mod editor;

use std::ffi::OsStr;
use std::io::{Seek, Write};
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

pub fn llc(major: u32) -> Tool {
    static FOUND: LazyLock<Vec<Tool>> = LazyLock::new(|| Program::Llc.search(true).capable);
    let tool = FOUND.iter().find(|tool| tool.version.major() == major);
    tool.unwrap_or_else(|| panic!("no llc {major}: scripts/test installs it")).clone()
}

pub fn clang(major: u32) -> Tool {
    static FOUND: LazyLock<Vec<Tool>> = LazyLock::new(|| Program::Clang.search(true).capable);
    FOUND
        .iter()
        .find(|tool| tool.version.major() == major)
        .unwrap_or_else(|| panic!("no clang {major}: scripts/test installs it"))
        .clone()
}

/// A valid module of that many kernels, of 10 lines each.
pub fn kernels(count: usize) -> String {
    let kernel = |number: usize| {
        format!(
            "define spir_kernel void @k{number}(ptr addrspace(1) %p, i32 %n) {{\nentry:\n  %a = getelementptr i32, ptr addrspace(1) %p, i32 %n\n  %v = load i32, ptr addrspace(1) %a\n  %w = add i32 %v, {number}\n  %x = mul i32 %w, %n\n  store i32 %x, ptr addrspace(1) %a\n  ret void\n}}\n\n"
        )
    };
    (0..count).map(kernel).collect()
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
    file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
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
    text.lines().position(|line| line.contains(needle)).unwrap_or_else(|| panic!("no `{needle}`"))
        as u32
        + 1
}

/// The binary, with LLVM 22 as its backend.
pub fn lens() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spirv-lens"));
    command.current_dir(root()).env("SPIRV_LENS_LLC", llc(22).path).env_remove("CLICOLOR_FORCE");
    command.env_remove("SPIRV_LENS_LOG").env_remove("SPIRV_LENS_LOG_FILE");
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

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
        let errors = self.diagnostics().into_iter().filter(|each| each["severity"] == "error");
        errors
            .map(|each| {
                (each["line"].as_u64().unwrap() as u32, each["code"].as_str().unwrap().to_owned())
            })
            .collect()
    }

    pub fn error_lines(&self) -> Vec<u32> {
        self.errors().into_iter().map(|(line, _)| line).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.status == 2 && self.stderr.contains(cause), "{self:?}");
    }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    Ran::of(lens().args(arguments), input)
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
        self.script(
            "llc",
            &format!("[ \"$1\" = --version ] && exec '{real}' --version\nsed -E '{edit}' | '{real}' \"$@\""),
        )
    }

    /// llc 22, except that it runs `misbehaviour` for a module that contains `trigger`.
    pub fn llc_that(&self, trigger: &str, misbehaviour: &str) -> String {
        let real = llc(22).path.display().to_string();
        let body = format!(
            "[ \"$1\" = --version ] && exec '{real}' --version\nmodule=$(cat)\n\
             case $module in *'{trigger}'*) {misbehaviour};; esac\nprintf '%s\\n' \"$module\" | '{real}' \"$@\""
        );
        self.script("llc", &body)
    }
}
