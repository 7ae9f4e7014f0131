//! Finds the installed tools, and asks each what it is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use regex::Regex;
use spirv_lens_base::{Cancel, abbreviate};

use super::{Program, Tool, Version};
use crate::process::{self, Ending, Limits};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToolError {
    /// None was named, and none that is installed will do.
    #[error("{cause}. {}", program.remedy())]
    Missing { program: Program, cause: String },
    /// The one that the user named will not do.
    #[error("{cause}. {}", program.remedy())]
    Unusable { program: Program, cause: String },
}

/// Every installed candidate for a program.
#[derive(Debug, Default)]
pub struct Search {
    /// Newest first.
    pub capable: Vec<Tool>,
    /// Why each of the others will not do.
    pub rejected: Vec<String>,
}

/// Where packages put LLVM without adding it to `PATH`.
const USUAL_FOLDERS: [&str; 6] = [
    "/usr/lib/llvm-*/bin",
    "/usr/lib*/llvm*/bin",
    "/opt/homebrew/opt/llvm*/bin",
    "/usr/local/opt/llvm*/bin",
    "/home/linuxbrew/.linuxbrew/opt/llvm*/bin",
    "C:/Program Files/LLVM/bin",
];

impl Program {
    /// The backend that the user calls `name`: a path, a program on `PATH`, or the newest that is
    /// `clang` or `llc-21`.
    pub fn find_backend(name: &Path) -> Result<Tool, ToolError> {
        let program = Self::of_backend(name);
        let version = name.to_str().and_then(|name| name.strip_prefix(program.name()));
        if version == Some("") {
            return program.find(None).map_err(
                |(ToolError::Missing { program, cause }
                 | ToolError::Unusable { program, cause })| {
                    ToolError::Unusable { program, cause }
                },
            );
        }
        let major: Option<u32> =
            version.and_then(|version| version.strip_prefix('-')?.parse().ok());
        program.find(Some(name)).or_else(|error| {
            major
                .and_then(|major| {
                    program
                        .search(true)
                        .capable
                        .into_iter()
                        .find(|tool| tool.version.major() == major)
                })
                .ok_or(error)
        })
    }

    /// The one that is `chosen`, else the one that the environment names, else the newest capable
    /// one installed.
    pub fn find(self, chosen: Option<&Path>) -> Result<Tool, ToolError> {
        let named =
            chosen.map(Path::to_owned).or_else(|| env::var_os(self.variable()).map(PathBuf::from));
        if let Some(named) = named.filter(|named| !named.as_os_str().is_empty()) {
            let path = which::which(&named)
                .map_err(|_| format!("there is no program `{}`", named.display()));
            return path
                .and_then(|path| self.examine(path))
                .map_err(|cause| ToolError::Unusable { program: self, cause });
        }
        let Search { capable, rejected } = self.search(false);
        let cause =
            rejected.into_iter().next().unwrap_or_else(|| format!("no {} was found", self.name()));
        capable.into_iter().next().ok_or(ToolError::Missing { program: self, cause })
    }

    /// Asks the installed candidates for their versions. Unless `all`, not those whose names show
    /// them to be older.
    pub fn search(self, all: bool) -> Search {
        let mut search = Search::default();
        let mut candidates = self.candidates();
        candidates.sort_by_key(|&(major, _)| std::cmp::Reverse(major.unwrap_or(u32::MAX)));
        for (major, path) in candidates {
            let is_older =
                |major: u32| search.capable.iter().any(|tool| tool.version.major() >= major);
            if all || !major.is_some_and(is_older) {
                match self.examine(path) {
                    Ok(tool) => search.capable.push(tool),
                    Err(cause) => search.rejected.push(cause),
                }
            }
        }
        search.capable.sort_by(|a, b| b.version.numbers.cmp(&a.version.numbers));
        search
    }

    /// Each `name` and `name-22` in the folders searched, with the version that its name gives.
    fn candidates(self) -> Vec<(Option<u32>, PathBuf)> {
        let mut seen = HashSet::new();
        let entries = search_folders()
            .into_iter()
            .filter_map(|folder| fs::read_dir(folder).ok())
            .flatten()
            .flatten();
        let candidate = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let major =
                match name.strip_suffix(env::consts::EXE_SUFFIX)?.strip_prefix(self.name())? {
                    "" => None,
                    suffix => Some(suffix.strip_prefix('-')?.parse().ok()?),
                };
            seen.insert(entry.path().canonicalize().ok()?).then(|| (major, entry.path()))
        };
        entries.filter_map(candidate).collect()
    }

    fn examine(self, path: PathBuf) -> Result<Tool, String> {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(LLVM version |clang version |SPIRV-Tools v?)(\d+(?:\.\d+)*)(\S*)")
                .expect("valid pattern")
        });
        let (shown, text) = (path.display().to_string(), ask(&path, "--version")?);
        let family = match self {
            Self::Llc | Self::Translator => "LLVM",
            Self::Clang => "clang",
            _ => "SPIRV-Tools",
        };
        let found = VERSION.captures(&text).filter(|found| found[1].starts_with(family));
        let found = found.ok_or_else(|| format!("`{shown}` is not {}", self.name()))?;
        let numbers = found[2].split('.').filter_map(|number| number.parse().ok()).collect();
        let mut tool = Tool {
            program: self,
            path,
            version: Version { numbers, text: format!("{}{}", &found[2], &found[3]) },
            assembler: None,
        };
        let targets = match self {
            Self::Llc => Some(text),
            Self::Clang => Some(ask(&tool.path, "-print-targets")?),
            _ => None,
        };
        if targets.is_some_and(|targets| {
            !targets.lines().any(|line| line.trim_start().starts_with("spirv"))
        }) {
            return Err(format!("`{shown}` ({tool}) was built without the SPIR-V target"));
        }
        if self == Self::Translator {
            let lacking = || {
                format!(
                    "`{shown}` needs the llvm-as of LLVM {}, and there is none",
                    tool.version.major()
                )
            };
            tool.assembler = Some(Box::new(tool.companion("llvm-as").ok_or_else(lacking)?));
        }
        Ok(tool)
    }
}

impl Tool {
    /// Another program of the same LLVM: one with this version after its name, or else one beside
    /// the real file.
    pub fn companion(&self, name: &str) -> Option<Self> {
        let (real, versioned) =
            (self.path.canonicalize().ok()?, format!("{name}-{}", self.version.major()));
        let beside = [real.with_file_name(&versioned), real.with_file_name(name)];
        let elsewhere = search_folders().into_iter().map(|folder| folder.join(&versioned));
        let is_same_release = |path: &PathBuf| {
            ask(path, "--version")
                .is_ok_and(|text| text.contains(&format!("version {}.", self.version.major())))
        };
        let path = beside
            .into_iter()
            .chain(elsewhere)
            .filter_map(|candidate| which::which(candidate).ok())
            .find(is_same_release)?;
        Some(Self { path, assembler: None, ..self.clone() })
    }
}

fn ask(path: &Path, flag: &str) -> Result<String, String> {
    let limits = Limits { time: Duration::from_secs(10), memory: None, output: 1 << 20 };
    let answer = process::run(path, &[flag], b"", limits, &Cancel::default())
        .map_err(|error| format!("`{}` cannot be run: {error}", path.display()))?;
    if answer.ending != Ending::Exited(0) {
        let said = answer.stderr.lines().next().map(|line| format!(": {}", abbreviate(line, 200)));
        return Err(format!("`{} {flag}` failed{}", path.display(), said.unwrap_or_default()));
    }
    Ok(String::from_utf8_lossy(&answer.stdout).into_owned())
}

fn search_folders() -> Vec<PathBuf> {
    let under = |variable: &str, rest: &str| {
        let base = env::var(variable).ok().filter(|base| !base.is_empty())?;
        Some(format!("{}/{rest}", glob::Pattern::escape(&base)))
    };
    // The first is where `scripts/run` installs the tools.
    let installed = under("XDG_DATA_HOME", "spirv-lens/*/bin")
        .or_else(|| under("HOME", ".local/share/spirv-lens/*/bin"));
    let patterns = [installed, under("CONDA_PREFIX", "bin"), under("VULKAN_SDK", "bin")];
    let patterns = patterns.into_iter().flatten().chain(USUAL_FOLDERS.map(str::to_owned));
    let usual = patterns.filter_map(|pattern| glob::glob(&pattern).ok()).flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry of `PATH` would let the folder being checked supply the program.
    env::split_paths(&path).chain(usual).filter(|folder| folder.is_absolute()).collect()
}
