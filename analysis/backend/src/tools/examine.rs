//! Asks an executable what it is, and whether it can do the job.

use std::path::{Path, PathBuf};
use std::time::Duration;

use spirv_lens_base::{Cancel, abbreviate};

use super::folders::search_folders;
use super::program::Program;
use super::tool::{Tool, Version};
use crate::patterns::patterns;
use crate::process::{self, Limits};

/// For a question such as `--version`.
const QUESTION_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: None, output: 1 << 20 };
const LONGEST_COMPLAINT: usize = 200;

patterns! {
    /// `LLVM version 23.0.0git`: the project, the numbers and the suffix.
    VERSION = r"(LLVM version |clang version |SPIRV-Tools v?)(\d+(?:\.\d+)*)(\S*)";
}

/// The tool at `path`, or a sentence on why it will not do as `program`.
pub(super) fn examine(program: Program, path: PathBuf) -> Result<Tool, String> {
    let shown = path.display().to_string();
    let banner = ask(&path, "--version")?;
    let Some(version) = read_version(program, &banner) else {
        return Err(format!("`{shown}` is not {}", program.name()));
    };
    let mut tool = Tool { program, path, version, assembler: None };

    let has_target = match program {
        Program::Llc => lists_spirv(&banner),
        Program::Clang => lists_spirv(&ask(&tool.path, "-print-targets")?),
        _ => true,
    };
    if !has_target {
        return Err(format!("`{shown}` ({tool}) was built without the SPIR-V target"));
    }

    if program == Program::Translator {
        let Some(assembler) = tool.companion("llvm-as") else {
            let major = tool.version.major();
            return Err(format!("`{shown}` needs the llvm-as of LLVM {major}, and there is none"));
        };
        tool.assembler = Some(Box::new(assembler));
    }
    Ok(tool)
}

/// `None` if the answer to `--version` is that of another project's program.
fn read_version(program: Program, banner: &str) -> Option<Version> {
    let expected = match program {
        Program::Llc | Program::Translator => "LLVM",
        Program::Clang => "clang",
        _ => "SPIRV-Tools",
    };
    let (_, [project, numbers, suffix]) = VERSION.captures(banner)?.extract();
    if !project.starts_with(expected) {
        return None;
    }
    Some(Version {
        numbers: numbers.split('.').filter_map(|number| number.parse().ok()).collect(),
        text: format!("{numbers}{suffix}"),
    })
}

fn lists_spirv(targets: &str) -> bool {
    targets.lines().any(|line| line.trim_start().starts_with("spirv"))
}

impl Tool {
    /// Another program of the same LLVM, such as its `llvm-dis`. It is looked for beside the real
    /// file of this one, and then as `llvm-dis-22` in the usual folders.
    pub fn companion(&self, name: &str) -> Option<Self> {
        let major = self.version.major();
        let real = self.path.canonicalize().ok()?;
        let versioned = format!("{name}-{major}");
        let mut candidates = vec![real.with_file_name(&versioned), real.with_file_name(name)];
        candidates.extend(search_folders().iter().map(|folder| folder.join(&versioned)));
        let path = candidates
            .into_iter()
            .filter_map(|candidate| which::which(candidate).ok())
            .find(|path| is_of_release(path, major))?;
        Some(Self { path, assembler: None, ..self.clone() })
    }
}

fn is_of_release(path: &Path, major: u32) -> bool {
    ask(path, "--version").is_ok_and(|banner| banner.contains(&format!("version {major}.")))
}

/// What the program prints for `flag`, or a sentence on why it does not.
pub(super) fn ask(path: &Path, flag: &str) -> Result<String, String> {
    let answer = process::run(
        path,
        &[flag],
        b"",
        QUESTION_LIMITS,
        process::Setup::default(),
        &Cancel::default(),
    )
    .map_err(|error| format!("`{}` cannot be run: {error}", path.display()))?;
    if answer.has_succeeded() {
        return Ok(String::from_utf8_lossy(&answer.stdout).into_owned());
    }
    let failed = format!("`{} {flag}` failed", path.display());
    match answer.stderr.lines().next() {
        Some(complaint) => Err(format!("{failed}: {}", abbreviate(complaint, LONGEST_COMPLAINT))),
        None => Err(failed),
    }
}
