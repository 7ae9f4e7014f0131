//! The folders in which tools are looked for.

use std::env;
use std::path::PathBuf;

/// Where packages put LLVM without adding it to `PATH`.
const USUAL_FOLDERS: [&str; 6] = [
    "/usr/lib/llvm-*/bin",
    "/usr/lib*/llvm*/bin",
    "/opt/homebrew/opt/llvm*/bin",
    "/usr/local/opt/llvm*/bin",
    "/home/linuxbrew/.linuxbrew/opt/llvm*/bin",
    "C:/Program Files/LLVM/bin",
];

/// Those on `PATH`, and then those that installers use.
pub(super) fn search_folders() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<PathBuf> = env::split_paths(&path).collect();
    for pattern in install_patterns() {
        if let Ok(matches) = glob::glob(&pattern) {
            folders.extend(matches.flatten());
        }
    }
    // A relative entry of `PATH` would let the folder being checked supply the program.
    folders.retain(|folder| folder.is_absolute());
    folders
}

fn install_patterns() -> Vec<String> {
    // Where `scripts/run` installs the tools.
    let our_own = under("XDG_DATA_HOME", "spirv-lens/*/bin")
        .or_else(|| under("HOME", ".local/share/spirv-lens/*/bin"));
    let mut patterns = Vec::from_iter(our_own);
    patterns.extend(under("CONDA_PREFIX", "bin"));
    patterns.extend(under("VULKAN_SDK", "bin"));
    patterns.extend(USUAL_FOLDERS.map(str::to_owned));
    patterns
}

/// A glob pattern for `rest` inside the folder that an environment variable names.
fn under(variable: &str, rest: &str) -> Option<String> {
    let base = env::var(variable).ok()?;
    if base.is_empty() {
        return None;
    }
    Some(format!("{}/{rest}", glob::Pattern::escape(&base)))
}
