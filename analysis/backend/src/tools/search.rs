//! Chooses among the installed tools.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::examine::examine;
use super::folders::search_folders;
use super::program::Program;
use super::tool::Tool;

/// Why there is no tool. It prints with the way to get one.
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

/// An executable that has the name of a program, and has not been asked yet.
struct Executable {
    path: PathBuf,
    /// The 22 of `llc-22`.
    major_in_name: Option<u32>,
}

impl Program {
    /// The backend that the user calls `name`. That is a path or a program on `PATH`; or `clang`
    /// for the newest clang; or `llc-21` for an llc of that release, whatever its file is called.
    pub fn find_backend(name: &Path) -> Result<Tool, ToolError> {
        let program = Self::of_backend(name);
        let suffix = name.to_str().and_then(|name| name.strip_prefix(program.name()));
        if suffix == Some("") {
            return program.find(None).map_err(ToolError::into_unusable);
        }
        let error = match program.find(Some(name)) {
            Ok(tool) => return Ok(tool),
            Err(error) => error,
        };
        let Some(major) = suffix.and_then(major_in_suffix) else { return Err(error) };
        let installed = program.search(true).capable;
        let Some(tool) = installed.into_iter().find(|tool| tool.version.major() == major) else {
            return Err(error);
        };
        log_choice(&tool);
        Ok(tool)
    }

    /// The one that is `chosen`, else the one that the environment names, else the newest capable
    /// one installed.
    pub fn find(self, chosen: Option<&Path>) -> Result<Tool, ToolError> {
        let named = match chosen {
            Some(path) => path.to_owned(),
            None => env::var_os(self.variable()).unwrap_or_default().into(),
        };
        let found =
            if named.as_os_str().is_empty() { self.find_newest() } else { self.find_named(&named) };
        match &found {
            Ok(tool) => log_choice(tool),
            Err(ToolError::Missing { cause, .. } | ToolError::Unusable { cause, .. }) => {
                tracing::info!("found no usable {}: {cause}", self.name());
            }
        }
        found
    }

    fn find_named(self, name: &Path) -> Result<Tool, ToolError> {
        let unusable = |cause: String| ToolError::Unusable { program: self, cause };
        let Ok(path) = which::which(name) else {
            return Err(unusable(format!("there is no program `{}`", name.display())));
        };
        examine(self, path).map_err(unusable)
    }

    fn find_newest(self) -> Result<Tool, ToolError> {
        let Search { capable, rejected } = self.search(false);
        if let Some(newest) = capable.into_iter().next() {
            return Ok(newest);
        }
        let cause =
            rejected.into_iter().next().unwrap_or_else(|| format!("no {} was found", self.name()));
        Err(ToolError::Missing { program: self, cause })
    }

    /// Asks the installed candidates for their versions. Unless `all` is set, it saves the time for
    /// those that cannot be the newest: `llc-20` is not asked once an llc 22 has answered.
    pub fn search(self, all: bool) -> Search {
        let mut executables = self.executables();
        // A plain `llc` may be of any release, so it comes first.
        executables.sort_by_key(|each| Reverse(each.major_in_name.unwrap_or(u32::MAX)));
        let mut search = Search::default();
        for Executable { path, major_in_name } in executables {
            if !all && major_in_name.is_some_and(|major| search.has_at_least(major)) {
                continue;
            }
            match examine(self, path) {
                Ok(tool) => search.capable.push(tool),
                Err(cause) => {
                    tracing::debug!("passed over a {}: {cause}", self.name());
                    search.rejected.push(cause);
                }
            }
        }
        search.capable.sort_by(|a, b| b.version.numbers.cmp(&a.version.numbers));
        search
    }

    /// Each `llc` and `llc-22`, say, in the folders searched. Several links to one file count once.
    fn executables(self) -> Vec<Executable> {
        let mut executables = Vec::new();
        let mut seen = HashSet::new();
        for folder in search_folders() {
            let Ok(entries) = fs::read_dir(folder) else { continue };
            for executable in entries.flatten().filter_map(|entry| self.executable(&entry)) {
                let Ok(real) = executable.path.canonicalize() else { continue };
                if seen.insert(real) {
                    executables.push(executable);
                }
            }
        }
        executables
    }

    /// `None` if the file has another program's name.
    fn executable(self, entry: &fs::DirEntry) -> Option<Executable> {
        let file_name = entry.file_name().into_string().ok()?;
        let stem = file_name.strip_suffix(env::consts::EXE_SUFFIX)?;
        let major_in_name = match stem.strip_prefix(self.name())? {
            "" => None,
            suffix => Some(major_in_suffix(suffix)?),
        };
        Some(Executable { path: entry.path(), major_in_name })
    }
}

/// 22 for `-22`.
fn major_in_suffix(suffix: &str) -> Option<u32> {
    suffix.strip_prefix('-')?.parse().ok()
}

fn log_choice(tool: &Tool) {
    tracing::info!("found {} ({tool}) at {}", tool.program.name(), tool.path.display());
}

impl Search {
    fn has_at_least(&self, major: u32) -> bool {
        self.capable.iter().any(|tool| tool.version.major() >= major)
    }
}

impl ToolError {
    /// For a program that the user has asked for, and so cannot be done without.
    fn into_unusable(self) -> Self {
        let (Self::Missing { program, cause } | Self::Unusable { program, cause }) = self;
        Self::Unusable { program, cause }
    }
}
