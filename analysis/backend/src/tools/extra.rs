//! The programs that only lit tests run.

use std::env;
use std::path::{Path, PathBuf};

use super::examine::ask;
use super::folders::search_folders;
use super::tool::Tool;

const VARIABLE: &str = "SPIRV_LENS_FILECHECK";
/// FileCheck changes little, so that of any release will do.
const RELEASES: std::ops::RangeInclusive<u32> = 12..=40;

/// LLVM's FileCheck.
pub struct FileCheck {
    pub path: PathBuf,
}

impl FileCheck {
    /// The one that the environment names, else that of `llc`, else the newest. An error says how to
    /// get one.
    pub fn find(llc: Option<&Tool>) -> Result<Self, String> {
        if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
            let missing =
                || format!("there is no program `{}`, which {VARIABLE} names", named.display());
            return which::which(&named).map(|path| Self { path }).map_err(|_| missing());
        }
        let of_llc = llc.and_then(|llc| llc.companion("FileCheck")).map(|tool| tool.path);
        let versioned =
            || RELEASES.rev().find_map(|major| installed(&format!("FileCheck-{major}")));
        match of_llc.or_else(|| installed("FileCheck")).or_else(versioned) {
            Some(path) => Ok(Self { path }),
            None => Err(format!(
                "no FileCheck was found. Build it beside llc (`ninja FileCheck`), install it \
                 (`apt install llvm-22-tools` or `brew install llvm`), or name it with {VARIABLE}"
            )),
        }
    }
}

/// A program in the folder of `tool`'s real file, or else in one of the usual folders.
pub(crate) fn beside_or_installed(tool: Option<&Tool>, name: &str) -> Option<PathBuf> {
    let real = tool.and_then(|tool| tool.path.canonicalize().ok());
    real.and_then(|real| which::which(real.with_file_name(name)).ok()).or_else(|| installed(name))
}

fn installed(name: &str) -> Option<PathBuf> {
    search_folders().iter().find_map(|folder| which::which(folder.join(name)).ok())
}

/// How an llc was built, as its `--version` says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Build {
    pub has_assertions: bool,
    pub default_triple: Option<String>,
    /// As in `spirv64` and `x86-64`.
    pub targets: Vec<String>,
}

impl Build {
    pub fn of(llc: &Path) -> Self {
        let banner = ask(llc, "--version").unwrap_or_default();
        let mut build =
            Self { has_assertions: banner.contains("with assertions"), ..Self::default() };
        for line in banner.lines().map(str::trim) {
            if let Some(triple) = line.strip_prefix("Default target: ") {
                build.default_triple = Some(triple.to_owned());
            } else if let Some((target, _)) = line.split_once(" - ") {
                build.targets.push(target.trim().to_owned());
            }
        }
        build
    }
}
