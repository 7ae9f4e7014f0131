//! Why a profile cannot be used, and what to do about it.
//!
//! A stranger's `spirv-lens.toml` can name any file. So a message quotes nothing of a file but the
//! names of profiles and of their capability sets, once it has turned out to hold profiles.

use std::fmt::Display;
use std::io;

use super::MOST_BYTES;

const HOW_TO_GET_ONE: &str = "`vulkaninfo --json -o device.json` writes the profile of your device";

#[derive(Debug, thiserror::Error)]
#[error("cannot use the device `{device}`: {cause}")]
pub struct ProfileError {
    pub(super) device: String,
    pub(super) cause: Cause,
}

impl ProfileError {
    /// For a message that has named the device already.
    pub fn cause(&self) -> impl Display {
        &self.cause
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("there is no such profile and no such file; did you mean `{0}`?")]
    Misspelled(String),
    #[error(
        "there is no such profile and no such file; the profiles are {known}, and {HOW_TO_GET_ONE}"
    )]
    Unknown { known: String },
    #[error(
        "it is no Vulkan device; for OpenCL, set the target environment, as in --target-env opencl3.0"
    )]
    OpenCl,
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("it is not a regular file; {HOW_TO_GET_ONE}")]
    NotAFile,
    #[error("it is larger than {} MiB, which no profile is; {HOW_TO_GET_ONE}", MOST_BYTES >> 20)]
    TooLarge,
    #[error("it is empty; `vulkaninfo --json` prints nothing, but {HOW_TO_GET_ONE}")]
    Empty,
    #[error(
        "its JSON breaks off in line {line}; copy all of it again, or make a new one: {HOW_TO_GET_ONE}"
    )]
    CutOff { line: usize },
    #[error("it is not JSON at line {line}, column {column}; {HOW_TO_GET_ONE}")]
    NotJson { line: usize, column: usize },
    #[error(
        "it is in the format of an old vulkaninfo, which leaves out most features; \
         make it again with one from Vulkan SDK 1.3 or later"
    )]
    OldFormat,
    #[error("it is JSON, but has no `profiles`; {HOW_TO_GET_ONE}")]
    NoProfiles,
    #[error(
        "it has several profiles; choose one of {names} by adding it to the path, as in `#{first}`"
    )]
    Ambiguous { names: String, first: String },
    #[error("it has no such profile; choose one of {names}")]
    NoSuchProfile { names: String },
    #[error(
        "it requires the profile `{0}`, which is neither in it nor built in; \
         put `{0}.json` beside it"
    )]
    MissingProfile(String),
    #[error("it requires the profile `{name}`, and `{name}.json` will not do: {cause}")]
    InRequired { name: String, cause: Box<Cause> },
    #[error(
        "it names the capability set `{0}`, which its `capabilities` do not have; add it there"
    )]
    MissingSet(String),
    #[error("`{key}` has to be {expected}; mend that, or make a new one: {HOW_TO_GET_ONE}")]
    Malformed { key: &'static str, expected: &'static str },
    #[error("it has more than {most} {what}; keep only those that your device needs")]
    TooMany { most: usize, what: &'static str },
}
