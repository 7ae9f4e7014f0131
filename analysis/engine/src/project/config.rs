//! `spirv-lens.toml`. It may come with a stranger's repository, so nothing in it can name a
//! program.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use spirv_lens_backend::frontend::ProjectFlags;
use spirv_lens_base::{Environment, Extensions, OptLevel, Rewrite, TargetChoice, Triple, closest};
use spirv_lens_device::Device;
use spirv_lens_rules::{PAGES, Page};
use spirv_lens_spirv::grammar;
use toml_edit::{Array, DocumentMut, value};

use crate::error::Error;

pub const CONFIG_FILE: &str = "spirv-lens.toml";
/// The only format so far. A file that does not say is of this one.
const FORMAT_VERSION: u32 = 1;

/// The flags of spirv-val that a project's files may give. Each relaxes a rule, and takes no value.
pub(super) const HARMLESS_VALIDATOR_FLAGS: [&str; 11] = [
    "--allow-localsizeid",
    "--allow-offset-texture-operand",
    "--allow-vulkan-32-bit-bitwise",
    "--before-hlsl-legalization",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-block-layout",
    "--uniform-buffer-standard-layout",
    "--workgroup-scalar-block-layout",
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    version: Option<u32>,
    triple: Option<Triple>,
    opt_level: Option<OptLevel>,
    extensions: Option<Extensions>,
    target_env: Option<Environment>,
    validator_flags: Vec<String>,
    capabilities: Option<Vec<String>>,
    #[serde(rename = "device")]
    device_name: Option<String>,
    /// What that name leads to.
    #[serde(skip)]
    device: Option<Arc<Device>>,
    clang: ProjectFlags,
    rules: BTreeMap<String, Level>,
    /// Its path and its text.
    #[serde(skip)]
    file: Option<(PathBuf, String)>,
}

/// The severity that the user wants for a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[serde(alias = "allow")]
    Off,
    Note,
    #[serde(alias = "warn")]
    Warning,
    Error,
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
        let Some(path) = document.and_then(nearest_file) else { return Ok(Self::default()) };
        match fs::read(&path) {
            Ok(bytes) => Self::parse(&path, encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
            Err(error) => Err(Error::Config { path, cause: error.to_string() }),
        }
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, Error> {
        let folder = path.parent().unwrap_or(path);
        match Self::from_toml(&text).and_then(|config| config.with_device_from(folder)) {
            Ok(config) => Ok(Self { file: Some((path.to_owned(), text)), ..config }),
            Err(cause) => Err(Error::Config { path: path.to_owned(), cause }),
        }
    }

    fn from_toml(text: &str) -> Result<Self, String> {
        let Versioned { version } = deserialize(text)?;
        let version = version.unwrap_or(FORMAT_VERSION);
        if version != FORMAT_VERSION {
            return Err(format!(
                "it has format version {version}, and this spirv-lens reads version {FORMAT_VERSION}"
            ));
        }
        let mut config: Self = deserialize(text)?;
        for code in config.rules.keys() {
            if Page::find(code).is_none() {
                return Err(unknown_name("rule", code, PAGES.iter().map(|page| page.code)));
            }
        }
        for flag in &config.validator_flags {
            if !HARMLESS_VALIDATOR_FLAGS.contains(&flag.as_str()) {
                let known = HARMLESS_VALIDATOR_FLAGS.into_iter();
                return Err(unknown_name("allowed validator flag", flag, known));
            }
        }
        config.clang.validate()?;
        for name in config.capabilities.iter_mut().flatten() {
            *name = canonical_capability(name)?.to_owned();
        }
        Ok(config)
    }

    fn with_device_from(mut self, folder: &Path) -> Result<Self, String> {
        if let Some(name) = &self.device_name {
            let device = Device::load(name, folder).map_err(|error| error.to_string())?;
            self.device = Some(Arc::new(device));
        }
        Ok(self)
    }

    pub fn exists(&self) -> bool {
        self.file.is_some()
    }

    pub fn target(&self) -> TargetChoice {
        TargetChoice {
            triple: self.triple.clone(),
            opt_level: self.opt_level,
            extensions: self.extensions.clone(),
            environment: self.target_env.clone(),
            llc_flags: Vec::new(),
        }
    }

    pub fn validator_flags(&self) -> &[String] {
        &self.validator_flags
    }

    /// Those of the user's device, if they are listed.
    pub fn capabilities(&self) -> Option<&[String]> {
        self.capabilities.as_deref()
    }

    pub fn device(&self) -> Option<&Device> {
        self.device.as_deref()
    }

    pub fn clang(&self) -> &ProjectFlags {
        &self.clang
    }

    /// What its paths are relative to.
    pub fn folder(&self) -> &Path {
        self.file.as_ref().and_then(|(path, _)| path.parent()).unwrap_or(Path::new(""))
    }

    pub fn level(&self, code: &str) -> Option<Level> {
        self.rules.get(code).copied()
    }

    /// The file with `extension` in its list, and all else as it was.
    pub fn enabling(&self, extension: &str) -> Option<Rewrite> {
        let (path, before) = self.file.clone()?;
        let mut document: DocumentMut = before.parse().ok()?;
        let entry = document.entry("extensions").or_insert_with(|| value(Array::new()));
        let list = entry.as_array_mut()?;
        let disabled = format!("-{extension}");
        list.retain(|entry| entry.as_str() != Some(&disabled));
        list.push(extension);

        let line_break = if before.contains("\r\n") { "\r\n" } else { "\n" };
        let after = document.to_string().replace("\r\n", "\n").replace('\n', line_break);
        Some(Rewrite { path, before, after })
    }
}

fn nearest_file(document: &Path) -> Option<PathBuf> {
    let document = without_parent_steps(&std::path::absolute(document).ok()?)?;
    let folders = document.ancestors().skip(1);
    folders.map(|folder| folder.join(CONFIG_FILE)).find(|path| path.is_file())
}

/// `/a/../b/x.ll` is not below `/a`. Only the file system knows where `..` leads after a link.
fn without_parent_steps(path: &Path) -> Option<PathBuf> {
    let Some(start) = path.ancestors().find(|start| start.ends_with("..")) else {
        return Some(path.to_owned());
    };
    Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?))
}

fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml_edit::de::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.as_bytes()[..start].split(|&byte| byte == b'\n').count();
        format!("line {line}: {}", error.message())
    })
}

/// Of the names that a capability has, the one that outputs use.
fn canonical_capability(name: &str) -> Result<&'static str, String> {
    let known = grammar::capabilities();
    match known.named(name) {
        Some(capability) => Ok(capability.name),
        None => {
            Err(unknown_name("capability", name, known.enumerants.iter().map(|each| each.name)))
        }
    }
}

fn unknown_name<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match closest(name, known) {
        Some(similar) => format!("there is no {kind} `{name}`; did you mean `{similar}`?"),
        None => format!("there is no {kind} `{name}`"),
    }
}
