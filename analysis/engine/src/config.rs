//! `spirv-lens.toml`. It may come with a stranger's repository, so nothing in it can name a
//! program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use spirv_lens_base::{Environment, Extensions, OptLevel, Rewrite, TargetChoice, Triple, closest};
use spirv_lens_rules::{PAGES, Page};
use spirv_lens_spirv::grammar;
use toml_edit::{DocumentMut, Item, value};

use crate::Error;
use crate::levels::Level;

pub const CONFIG_FILE: &str = "spirv-lens.toml";

/// The only format so far. A file that does not say is of this one.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    version: Option<u32>,
    triple: Option<Triple>,
    opt_level: Option<OptLevel>,
    extensions: Option<Extensions>,
    target_env: Option<Environment>,
    capabilities: Option<Vec<String>>,
    rules: BTreeMap<String, Level>,
    /// Its path and its text.
    #[serde(skip)]
    file: Option<(PathBuf, String)>,
}

/// Read first and alone, so that a newer file is refused for being newer, and not for its first new
/// key.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

impl Config {
    /// The nearest file in the folders above `document`, or the defaults.
    pub fn nearest(document: Option<&Path>) -> Result<Self, Error> {
        let document = document.and_then(|path| std::path::absolute(path).ok());
        let mut candidates = document
            .iter()
            .flat_map(|path| path.ancestors().skip(1))
            .map(|folder| folder.join(CONFIG_FILE));
        let Some(path) = candidates.find(|path| path.is_file()) else { return Ok(Self::default()) };
        match fs::read(&path) {
            Ok(bytes) => Self::parse(&path, encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
            Err(error) => Err(Error::Config { path, cause: error.to_string() }),
        }
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, Error> {
        let describe = |error: toml_edit::de::Error| {
            let line = error.span().map_or(1, |span| {
                text.as_bytes()[..span.start].split(|&byte| byte == b'\n').count()
            });
            format!("line {line}: {}", error.message())
        };
        let read = |versioned: Versioned| match versioned.version {
            None | Some(FORMAT_VERSION) => toml_edit::de::from_str(&text).map_err(describe),
            Some(other) => Err(format!(
                "it has format version {other}, and this spirv-lens reads version {FORMAT_VERSION}"
            )),
        };
        match toml_edit::de::from_str(&text)
            .map_err(describe)
            .and_then(read)
            .and_then(Self::with_known_names)
        {
            Ok(config) => Ok(Self { file: Some((path.to_owned(), text)), ..config }),
            Err(cause) => Err(Error::Config { path: path.to_owned(), cause }),
        }
    }

    /// Refuses a misspelled rule or capability, and gives each capability the name that outputs
    /// have for it.
    fn with_known_names(mut self) -> Result<Self, String> {
        let unknown = |kind: &str, name: &str, similar: Option<&str>| {
            format!(
                "there is no {kind} `{name}`{}",
                similar.map(|similar| format!("; did you mean `{similar}`?")).unwrap_or_default()
            )
        };
        if let Some(code) = self.rules.keys().find(|code| Page::find(code).is_none()) {
            return Err(unknown("rule", code, closest(code, PAGES.iter().map(|page| page.code))));
        }
        let known = grammar::capabilities();
        for name in self.capabilities.iter_mut().flatten() {
            let similar = || closest(name, known.enumerants.iter().map(|each| each.name));
            *name = known
                .named(name)
                .ok_or_else(|| unknown("capability", name, similar()))?
                .name
                .to_owned();
        }
        Ok(self)
    }

    pub fn exists(&self) -> bool {
        self.file.is_some()
    }

    pub fn target(&self) -> TargetChoice {
        let (triple, extensions, environment) =
            (self.triple.clone(), self.extensions.clone(), self.target_env.clone());
        TargetChoice {
            triple,
            opt_level: self.opt_level,
            extensions,
            environment,
            llc_flags: Vec::new(),
        }
    }

    /// Those of the user's device, if they are listed.
    pub fn capabilities(&self) -> Option<&[String]> {
        self.capabilities.as_deref()
    }

    pub fn level(&self, code: &str) -> Option<Level> {
        self.rules.get(code).copied()
    }

    /// The file with `extension` in its list, and all else as it was.
    pub fn enabling(&self, extension: &str) -> Option<Rewrite> {
        let (path, before) = self.file.clone()?;
        let mut document: DocumentMut = before.parse().ok()?;
        let list = document.entry("extensions").or_insert_with(|| value(toml_edit::Array::new()));
        let list = Item::as_array_mut(list)?;
        list.retain(|entry| {
            entry.as_str().and_then(|entry| entry.strip_prefix('-')) != Some(extension)
        });
        list.push(extension);
        let line_break = if before.contains("\r\n") { "\r\n" } else { "\n" };
        Some(Rewrite {
            path,
            after: document.to_string().replace("\r\n", "\n").replace('\n', line_break),
            before,
        })
    }
}
