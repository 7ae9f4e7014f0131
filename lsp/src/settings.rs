//! The editor's settings, from `initializationOptions` and `workspace/didChangeConfiguration`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use spirv_lens_base::{Extensions, OptLevel, TargetChoice, TargetError};
use spirv_lens_engine::{Limits, Options};

/// The key that the settings may be nested under.
pub const SECTION: &str = "spirvLens";

/// Takes the value of the setting `log`, which is empty if it is not set. An error is shown to the
/// user. The log belongs to the program, so the server only passes the setting on.
#[doc(hidden)]
pub type SetLog = fn(&str) -> Result<(), String>;

/// An empty string or list is a setting that is not set, since that is what editors send for one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    triple: Option<String>,
    opt_level: Option<i64>,
    extensions: Option<Vec<String>>,
    target_env: Option<String>,
    run_line: Option<usize>,
    backend: Option<PathBuf>,
    llc: Option<PathBuf>,
    spirv_as: Option<PathBuf>,
    spirv_val: Option<PathBuf>,
    timeout: Option<f64>,
    memory: Option<u32>,
    no_backend: Option<bool>,
}

/// `defaults` with what `settings` says instead.
pub fn apply(settings: &Value, defaults: &Options) -> Result<Options, String> {
    let settings = Settings::read(settings).map_err(|error| error.to_string())?;
    let target = settings.target().map_err(|error| error.to_string())?;
    let run_line = match settings.run_line {
        None | Some(0) => defaults.run_line,
        number => number,
    };
    Ok(Options {
        target: target.or(defaults.target.clone()),
        run_line,
        limits: defaults.limits.with(settings.timeout()?, settings.memory),
        backend: path_or(settings.backend, &defaults.backend),
        llc: path_or(settings.llc, &defaults.llc),
        spirv_as: path_or(settings.spirv_as, &defaults.spirv_as),
        spirv_val: path_or(settings.spirv_val, &defaults.spirv_val),
        no_backend: settings.no_backend.unwrap_or(defaults.no_backend),
    })
}

/// The setting `log`, or an empty string. It is read apart from the others, so that a wrong value
/// costs none of them.
pub fn log_level(settings: &Value) -> String {
    match &our_section(settings)["log"] {
        Value::Null => String::new(),
        Value::String(level) => level.clone(),
        other => other.to_string(),
    }
}

fn our_section(settings: &Value) -> &Value {
    settings.get(SECTION).unwrap_or(settings)
}

impl Settings {
    fn read(settings: &Value) -> serde_json::Result<Self> {
        match our_section(settings) {
            Value::Null => Ok(Self::default()),
            // Lua has one spelling for an empty list and an empty object.
            Value::Array(list) if list.is_empty() => Ok(Self::default()),
            section => Self::deserialize(section),
        }
    }

    fn target(&self) -> Result<TargetChoice, TargetError> {
        let extensions = match &self.extensions {
            Some(list) if !list.is_empty() => Some(list.clone()),
            _ => None,
        };
        Ok(TargetChoice {
            triple: parse(self.triple.as_deref())?,
            opt_level: self.opt_level.map(OptLevel::try_from).transpose()?,
            extensions: extensions.map(Extensions::try_from).transpose()?,
            environment: parse(self.target_env.as_deref())?,
            llc_flags: Vec::new(),
        })
    }

    fn timeout(&self) -> Result<Option<Duration>, &'static str> {
        let Some(seconds) = self.timeout else { return Ok(None) };
        match Limits::time_from_seconds(seconds) {
            Some(time) => Ok(Some(time)),
            None => Err("`timeout` must be above 0 and at most a week"),
        }
    }
}

fn parse<T: FromStr>(text: Option<&str>) -> Result<Option<T>, T::Err> {
    match text {
        None | Some("") => Ok(None),
        Some(text) => text.parse().map(Some),
    }
}

fn path_or(setting: Option<PathBuf>, default: &Option<PathBuf>) -> Option<PathBuf> {
    match setting {
        Some(path) if !path.as_os_str().is_empty() => Some(path),
        _ => default.clone(),
    }
}
