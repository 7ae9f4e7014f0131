//! Finds a capable llc, spirv-as and spirv-val.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fmt, fs};

use regex::Regex;
use spirv_lens_base::{Cancel, Source, abbreviate};

use crate::process::{self, Ending, Limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Llc,
    SpirvAs,
    SpirvVal,
}

/// A program that has answered `--version` as it should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    pub program: Program,
    pub path: PathBuf,
    pub version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: Vec<u32>,
    text: String,
}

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
    pub const ALL: [Self; 3] = [Self::Llc, Self::SpirvAs, Self::SpirvVal];

    pub fn source(self) -> Source {
        match self {
            Self::Llc => Source::Llc,
            Self::SpirvAs => Source::SpirvAs,
            Self::SpirvVal => Source::SpirvVal,
        }
    }

    pub fn name(self) -> &'static str {
        self.source().name()
    }

    /// The environment variable that names the program.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Llc => "SPIRV_LENS_LLC",
            Self::SpirvAs => "SPIRV_LENS_SPIRV_AS",
            Self::SpirvVal => "SPIRV_LENS_SPIRV_VAL",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Llc => {
                "Install LLVM 20 or later (`apt install llvm-22`, `brew install llvm` or conda-forge's `llvm-tools`), \
                 or name an llc that has the SPIR-V target with --llc or SPIRV_LENS_LLC"
            }
            Self::SpirvAs => {
                "Install SPIRV-Tools (conda-forge's `spirv-tools`, `brew install spirv-tools` or the Vulkan SDK), or \
                 name a spirv-as with --spirv-as or SPIRV_LENS_SPIRV_AS"
            }
            Self::SpirvVal => {
                "Install a recent SPIRV-Tools (conda-forge's `spirv-tools`, `brew install spirv-tools` or the Vulkan \
                 SDK), or name a spirv-val with --spirv-val or SPIRV_LENS_SPIRV_VAL"
            }
        }
    }

    /// The one that is `chosen`, else the one that the environment names, else the newest capable one installed.
    pub fn find(self, chosen: Option<&Path>) -> Result<Tool, ToolError> {
        let named = chosen.map(Path::to_owned).or_else(|| env::var_os(self.variable()).map(PathBuf::from));
        if let Some(named) = named.filter(|named| !named.as_os_str().is_empty()) {
            let path = which::which(&named).map_err(|_| format!("there is no program `{}`", named.display()));
            return path
                .and_then(|path| self.examine(path))
                .map_err(|cause| ToolError::Unusable { program: self, cause });
        }
        let Search { capable, rejected } = self.search(false);
        let cause = rejected.into_iter().next().unwrap_or_else(|| format!("no {} was found", self.name()));
        capable.into_iter().next().ok_or(ToolError::Missing { program: self, cause })
    }

    /// Asks the installed candidates for their versions. Unless `all`, not those whose names show them to be older.
    pub fn search(self, all: bool) -> Search {
        let mut search = Search::default();
        let mut candidates = self.candidates();
        candidates.sort_by_key(|&(major, _)| std::cmp::Reverse(major.unwrap_or(u32::MAX)));
        for (major, path) in candidates {
            let is_older = |major: u32| search.capable.iter().any(|tool| tool.version.major() >= major);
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
        let entries = search_folders().into_iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let candidate = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let major = match name.strip_suffix(env::consts::EXE_SUFFIX)?.strip_prefix(self.name())? {
                "" => None,
                suffix => Some(suffix.strip_prefix('-')?.parse().ok()?),
            };
            seen.insert(entry.path().canonicalize().ok()?).then(|| (major, entry.path()))
        };
        entries.filter_map(candidate).collect()
    }

    fn examine(self, path: PathBuf) -> Result<Tool, String> {
        static VERSION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(LLVM version |SPIRV-Tools v?)(\d+(?:\.\d+)*)(\S*)").expect("valid pattern"));
        let shown = path.display();
        let limits = Limits { time: Duration::from_secs(10), memory: None, output: 1 << 20 };
        let answer = process::run(&path, &["--version"], b"", limits, &Cancel::default())
            .map_err(|error| format!("`{shown}` cannot be run: {error}"))?;
        if answer.ending != Ending::Exited(0) {
            let said = answer.stderr.lines().next().map(|line| format!(": {}", abbreviate(line, 200)));
            return Err(format!("`{shown} --version` failed{}", said.unwrap_or_default()));
        }
        let text = String::from_utf8_lossy(&answer.stdout);
        let found = VERSION.captures(&text).filter(|found| found[1].starts_with("LLVM") == (self == Self::Llc));
        let found = found.ok_or_else(|| format!("`{shown}` is not {}", self.name()))?;
        let numbers = found[2].split('.').filter_map(|number| number.parse().ok()).collect();
        let version = Version { numbers, text: format!("{}{}", &found[2], &found[3]) };
        if self == Self::Llc && !text.lines().any(|line| line.trim_start().starts_with("spirv")) {
            return Err(format!("`{shown}` (LLVM {version}) was built without the SPIR-V target"));
        }
        Ok(Tool { program: self, path, version })
    }
}

fn search_folders() -> Vec<PathBuf> {
    let under = |variable: &str, rest: &str| {
        let base = env::var(variable).ok().filter(|base| !base.is_empty())?;
        Some(format!("{}/{rest}", glob::Pattern::escape(&base)))
    };
    // The first is where `scripts/run` installs the tools.
    let installed =
        under("XDG_DATA_HOME", "spirv-lens/*/bin").or_else(|| under("HOME", ".local/share/spirv-lens/*/bin"));
    let patterns = [installed, under("CONDA_PREFIX", "bin"), under("VULKAN_SDK", "bin")];
    let patterns = patterns.into_iter().flatten().chain(USUAL_FOLDERS.map(str::to_owned));
    let usual = patterns.filter_map(|pattern| glob::glob(&pattern).ok()).flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    // A relative entry of `PATH` would let the folder being checked supply the program.
    env::split_paths(&path).chain(usual).filter(|folder| folder.is_absolute()).collect()
}

impl Tool {
    /// Another program of the same installation: beside the real file, with or without the version after its name.
    pub fn sibling(&self, name: &str) -> Option<PathBuf> {
        let paths = [self.path.canonicalize().ok()?, self.path.clone()];
        let names = [format!("{name}-{}", self.version.major()), name.to_owned()];
        let mut candidates = paths.iter().flat_map(|path| names.iter().map(|name| path.with_file_name(name)));
        candidates.find_map(|candidate| which::which(candidate).ok())
    }
}

impl Version {
    pub fn major(&self) -> u32 {
        self.numbers.first().copied().unwrap_or(0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `LLVM 22.1.8` or `SPIRV-Tools 2026.4`.
impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.program == Program::Llc { "LLVM" } else { "SPIRV-Tools" }, self.version)
    }
}
