//! `spirv-lens.toml`. It may come with a stranger's repository, so nothing in it can name a program.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use spirv_lens_base::{Environment, Extensions, OptLevel, TargetChoice, Triple};

use crate::Error;

pub const CONFIG_FILE: &str = "spirv-lens.toml";

/// The only format so far. A file that does not say is of this one.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    version: Option<u32>,
    triple: Option<Triple>,
    opt_level: Option<OptLevel>,
    extensions: Option<Extensions>,
    target_env: Option<Environment>,
}

/// Read first and alone, so that a newer file is refused for being newer, and not for its first new key.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

impl Config {
    /// The nearest file in the folders above `document`, or the defaults.
    pub fn nearest(document: Option<&Path>) -> Result<Self, Error> {
        let document = document.and_then(|path| std::path::absolute(path).ok());
        let mut candidates =
            document.iter().flat_map(|path| path.ancestors().skip(1)).map(|folder| folder.join(CONFIG_FILE));
        candidates.find(|path| path.is_file()).map_or_else(|| Ok(Self::default()), Self::read)
    }

    fn read(path: PathBuf) -> Result<Self, Error> {
        let parsed = fs::read(&path).map_err(|error| error.to_string());
        let parsed = parsed.and_then(|bytes| Self::parse(&encoding_rs::UTF_8.decode(&bytes).0));
        parsed.map_err(|cause| Error::Config { path, cause })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let describe = |error: toml::de::Error| {
            let line =
                error.span().map_or(1, |span| text.as_bytes()[..span.start].split(|&byte| byte == b'\n').count());
            format!("line {line}: {}", error.message())
        };
        match toml::from_str::<Versioned>(text).map_err(describe)?.version {
            None | Some(FORMAT_VERSION) => toml::from_str(text).map_err(describe),
            Some(other) => {
                Err(format!("it has format version {other}, and this spirv-lens reads version {FORMAT_VERSION}"))
            }
        }
    }

    pub fn target(&self) -> TargetChoice {
        let Self { triple, opt_level, extensions, target_env: environment, .. } = self.clone();
        TargetChoice { triple, opt_level, extensions, environment, llc_flags: Vec::new() }
    }
}
