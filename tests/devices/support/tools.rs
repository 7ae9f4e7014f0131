//! The compilers, the assembler and `lli`. Each has to succeed.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use spirv_lens_backend::Program;

pub const KERNEL_TRIPLE: &str = "spirv64-unknown-unknown";
pub const SHADER_TRIPLE: &str = "spirv1.6-unknown-vulkan1.3-compute";
pub const LLVM: u32 = 22;

static LLC: LazyLock<PathBuf> = LazyLock::new(|| of_llvm(Program::Llc));
static CLANG: LazyLock<PathBuf> = LazyLock::new(|| of_llvm(Program::Clang));

/// The IR of OpenCL C. `level` has flags such as `-O0`.
pub fn clang_opencl(source: &str, level: &str) -> String {
    let flags =
        format!("--target={KERNEL_TRIPLE} -x cl -cl-std=CL3.0 {level} -emit-llvm -S -o - -");
    String::from_utf8(output_of(&CLANG, &flags, source)).unwrap()
}

pub fn clang_hlsl(source: &str) -> String {
    let flags = format!("-cc1 -triple {SHADER_TRIPLE} -x hlsl -hlsl-entry main -O3 -emit-llvm -");
    String::from_utf8(output_of(&CLANG, &flags, source)).unwrap()
}

pub fn llc(module: &str) -> Vec<u8> {
    output_of(&LLC, "-O0 -filetype=obj", module)
}

/// The binary of a shader. It is validated, since a driver may do anything with an invalid one.
pub fn assemble(text: &str) -> Vec<u8> {
    let find = |program: Program| program.find(None).expect("scripts/test installs it").path;
    let binary = output_of(&find(Program::SpirvAs), "--target-env vulkan1.3 -o - -", text);
    output_of(&find(Program::SpirvVal), "--target-env vulkan1.3 -", &binary);
    binary
}

/// What the `main` of a module writes. `flag` tells how to run it.
pub fn lli(flag: &str, module: &str, input: &[u8]) -> Vec<u8> {
    // Each package that has llc has lli beside it, with the same suffix.
    let name = LLC.file_name().unwrap().to_string_lossy().replace("llc", "lli");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("module.ll"), module).unwrap();
    let mut command = Command::new(LLC.with_file_name(name));
    run(command.arg(flag).arg(folder.path().join("module.ll")), input)
}

fn of_llvm(program: Program) -> PathBuf {
    match program.search(true).capable.into_iter().find(|tool| tool.version.major() == LLVM) {
        Some(tool) => tool.path,
        None => panic!("no {program:?} of LLVM {LLVM}: scripts/test installs it"),
    }
}

fn output_of(program: &Path, flags: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    run(Command::new(program).args(flags.split(' ')), input.as_ref())
}

fn run(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    file.rewind().unwrap();
    let output = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").stdin(file).output();
    let output =
        output.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs it"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
