//! Reads profiles in the JSON format of Vulkan Profiles, which `vulkaninfo --json` writes too.

mod error;
mod file;
mod resolve;
mod set;

use std::path::Path;
use std::sync::LazyLock;

use spirv_lens_base::{abbreviate, closest, printable};

use self::error::Cause;
pub use self::error::ProfileError;
use self::file::ProfileFile;
use crate::offer::Offer;
use crate::registry::VulkanVersion;

/// The profile of a device with all its formats takes less than 1 MiB.
const MOST_BYTES: u64 = 16 << 20;

/// These stand for what every device of the version has.
const CORE_VERSIONS: [&str; 5] = ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"];

static ROADMAP: LazyLock<ProfileFile> = LazyLock::new(|| {
    ProfileFile::parse(include_str!("roadmap.json")).expect("the generated profiles are sound")
});

/// What a profile and those that it requires say.
#[derive(Default)]
pub(crate) struct Promises {
    pub certain: Offer,
    /// Of each of these lists, a device meets one entry.
    pub choices: Vec<Vec<Offer>>,
}

pub(crate) fn load(name: &str, folder: &Path) -> Result<Promises, ProfileError> {
    promises(name, folder)
        .map_err(|cause| ProfileError { device: abbreviate(&printable(name), 200), cause })
}

fn promises(name: &str, folder: &Path) -> Result<Promises, Cause> {
    if let Some(version) = core_version(name) {
        let mut certain = Offer { version, ..Offer::default() };
        certain.add_required_limits();
        return Ok(Promises { certain, choices: Vec::new() });
    }
    if let Some(profile) = ROADMAP.names().find(|known| is_name_of(name, known)) {
        return resolve::resolve(&ROADMAP, profile, folder);
    }

    let (path, chosen) = match name.rsplit_once('#') {
        Some((path, chosen)) if !folder.join(name).exists() => (folder.join(path), Some(chosen)),
        _ => (folder.join(name), None),
    };
    if name.is_empty() || !path.try_exists()? {
        return Err(unknown(name));
    }
    let file = ProfileFile::read(&path)?;
    resolve::resolve(&file, file.choose(chosen)?, path.parent().unwrap_or(folder))
}

fn core_version(name: &str) -> Option<VulkanVersion> {
    if !CORE_VERSIONS.contains(&name) {
        return None;
    }
    VulkanVersion::parse(name.strip_prefix("vulkan")?)
}

/// `roadmap-2022` and `roadmap2022` are short for `VP_KHR_roadmap_2022`.
fn is_name_of(typed: &str, profile: &str) -> bool {
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    plain(typed) == plain(profile) || plain(typed) == plain(profile.trim_start_matches("VP_KHR_"))
}

fn unknown(name: &str) -> Cause {
    if name.starts_with("opencl") && !name.ends_with(".json") {
        return Cause::OpenCl;
    }
    let known: Vec<&str> = ROADMAP.names().chain(CORE_VERSIONS).collect();
    // Another year or version is no misspelling, and the user needs to see which there are.
    let digits = |name: &str| name.replace(|each: char| !each.is_ascii_digit(), "");
    match closest(name, known.iter().filter(|known| digits(known) == digits(name))) {
        Some(similar) => Cause::Misspelled((*similar).to_owned()),
        None => Cause::Unknown { known: known.join(", ") },
    }
}
