//! The editor's settings, from `initializationOptions` and `workspace/didChangeConfiguration`.
//!
//! Each is read on its own, so that a wrong one costs no other.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use spirv_lens_base::{Extensions, OptLevel, printable};
use spirv_lens_engine::{Device, Engine, Extras, Limits, Options};

use crate::wrong_setting::WrongSetting;

/// The key that the settings may be nested under.
pub const SECTION: &str = "spirvLens";

const NAMES: &[&str] = &[
    "triple",
    "optLevel",
    "extensions",
    "targetEnv",
    "device",
    "runLine",
    "llcArgs",
    "clangArgs",
    "entry",
    "validatorFlags",
    "backend",
    "llc",
    "spirvAs",
    "spirvVal",
    "clang",
    "timeout",
    "memory",
    "noBackend",
    "noRun",
    "noSources",
    "values",
    "log",
];

/// Those that name a program.
const TOOLS: [&str; 5] = ["backend", "llc", "spirvAs", "spirvVal", "clang"];

/// Takes the value of the setting `log`, which is empty if it is not set. An error is shown to the
/// user. The log belongs to the program, so the server only passes the setting on.
#[doc(hidden)]
pub type SetLog = fn(&str) -> Result<(), String>;

pub struct Settings {
    pub options: Options,
    pub extras: Extras,
    /// Empty if it is not set.
    pub log: String,
    pub complaints: Vec<WrongSetting>,
}

/// An editor may send only the settings of other programs, or none.
pub fn has_ours(all: &Value) -> bool {
    all.get(SECTION).is_some() || NAMES.iter().any(|name| all.get(name).is_some())
}

pub fn section_of(all: &Value) -> &Value {
    all.get(SECTION).unwrap_or(all)
}

impl Settings {
    /// `defaults` with what the editor says instead. Fails if our section is no object.
    pub fn read(all: &Value, defaults: &Engine) -> Result<Self, String> {
        let section = section_of(all);
        if !section.is_object() && !is_unset(section) {
            return Err(format!("the settings are ignored: `{section}` is not an object"));
        }
        let mut settings = Self {
            options: defaults.options().clone(),
            extras: defaults.extras().clone(),
            log: String::new(),
            complaints: Vec::new(),
        };
        for (name, value) in section.as_object().into_iter().flatten() {
            if is_unset(value) {
                continue;
            }
            if let Err(cause) = settings.set(name, value) {
                let complaint = format!("the setting `{name}` is ignored: {cause}");
                settings
                    .complaints
                    .push(WrongSetting::new(name, printable(&complaint).to_string()));
            } else if TOOLS.contains(&name.as_str()) {
                settings.extras.set_by_editor.push(name.clone());
            }
        }
        Ok(settings)
    }

    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let options = &mut self.options;
        match name {
            "triple" => options.target.triple = Some(parse(value)?),
            "optLevel" => options.target.opt_level = Some(opt_level(value)?),
            "extensions" => options.target.extensions = Some(extensions(value)?),
            "targetEnv" => options.target.environment = Some(parse(value)?),
            "device" => self.extras.device = Some(device(value)?),
            "runLine" => match expect(value, "a whole number from 0")? {
                0 => {}
                number => options.run_line = Some(number),
            },
            "llcArgs" => options.target.llc_flags = strings(value)?,
            "clangArgs" => self.extras.clang_arguments = strings(value)?,
            "entry" => self.extras.entry = Some(expect(value, "a string")?),
            "clang" => self.extras.clang = Some(path(value)?),
            "noSources" => self.extras.no_sources = expect(value, "true or false")?,
            "values" => self.extras.shows_values = expect(value, "true or false")?,
            "validatorFlags" => self.extras.validator_flags = strings(value)?,
            "backend" => options.backend = Some(path(value)?),
            "llc" => options.llc = Some(path(value)?),
            "spirvAs" => options.spirv_as = Some(path(value)?),
            "spirvVal" => options.spirv_val = Some(path(value)?),
            "timeout" => options.limits = options.limits.with(Some(timeout(value)?), None),
            "memory" => {
                let mebibytes = expect(value, "a whole number of MiB")?;
                options.limits = options.limits.with(None, Some(mebibytes));
            }
            "noBackend" => self.set_no_backend(value),
            "noRun" => self.extras.no_run = expect(value, "true or false")?,
            "log" => self.log = value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            // The VS Code plugin's own setting, and other programs' sections.
            "server" => {}
            _ if value.is_object() => {}
            _ => return Err("there is no such setting".to_owned()),
        }
        Ok(())
    }

    /// This setting keeps the tools away from files that are not trusted, so in doubt it is on.
    fn set_no_backend(&mut self, value: &Value) {
        self.options.no_backend = *value != false;
        if !value.is_boolean() {
            self.complaints.push(WrongSetting::new("noBackend", format!(
                "the setting `noBackend` is taken as true: expected true or false, found `{value}`"
            )));
        }
    }
}

/// Editors send an empty string or list for a setting that is not set. Lua also writes an empty
/// object as a list.
fn is_unset(value: &Value) -> bool {
    value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn expect<T: DeserializeOwned>(value: &Value, wanted: &str) -> Result<T, String> {
    T::deserialize(value).map_err(|_| format!("expected {wanted}, found `{value}`"))
}

fn parse<T: FromStr<Err: Display>>(value: &Value) -> Result<T, String> {
    let text: String = expect(value, "a string")?;
    text.parse().map_err(|error: T::Err| error.to_string())
}

fn path(value: &Value) -> Result<PathBuf, String> {
    expect(value, "a string")
}

/// A path is relative to the folder that the editor has started the server in.
fn device(value: &Value) -> Result<Arc<Device>, String> {
    let name: String = expect(value, "a string")?;
    Device::load(&name, Path::new("")).map(Arc::new).map_err(|error| error.to_string())
}

fn strings(value: &Value) -> Result<Vec<String>, String> {
    expect(value, "a list of strings")
}

fn opt_level(value: &Value) -> Result<OptLevel, String> {
    let number: i64 = expect(value, "0, 1, 2 or 3")?;
    OptLevel::try_from(number).map_err(|error| error.to_string())
}

fn extensions(value: &Value) -> Result<Extensions, String> {
    Extensions::try_from(strings(value)?).map_err(|error| error.to_string())
}

fn timeout(value: &Value) -> Result<Duration, String> {
    Limits::time_from_seconds(expect(value, "a number of seconds")?)
        .ok_or_else(|| "it must be above 0 and at most a week".to_owned())
}
