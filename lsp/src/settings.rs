//! The editor's settings, from `initializationOptions` and `workspace/didChangeConfiguration`.

use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::Value;
use spirv_lens_base::{TargetChoice, TargetError};
use spirv_lens_engine::{Limits, Options};

/// The key that the settings may be nested under.
pub const SECTION: &str = "spirvLens";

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
    let settings = settings.get(SECTION).unwrap_or(settings);
    // Lua has one spelling for an empty list and an empty object.
    let is_unset = settings.is_null() || settings.as_array().is_some_and(Vec::is_empty);
    let settings = if is_unset {
        Settings::default()
    } else {
        Settings::deserialize(settings).map_err(|error| error.to_string())?
    };
    let timeout = settings.timeout.map(|seconds| {
        Limits::time_from_seconds(seconds).ok_or("`timeout` must be above 0 and at most a week")
    });
    let path = |given: &Option<PathBuf>| given.clone().filter(|path| !path.as_os_str().is_empty());
    Ok(Options {
        target: target(&settings).map_err(|error| error.to_string())?.or(defaults.target.clone()),
        run_line: settings.run_line.filter(|&number| number > 0).or(defaults.run_line),
        backend: path(&settings.backend).or(defaults.backend.clone()),
        llc: path(&settings.llc).or(defaults.llc.clone()),
        spirv_as: path(&settings.spirv_as).or(defaults.spirv_as.clone()),
        spirv_val: path(&settings.spirv_val).or(defaults.spirv_val.clone()),
        limits: defaults.limits.with(timeout.transpose()?, settings.memory),
        no_backend: settings.no_backend.unwrap_or(defaults.no_backend),
    })
}

fn target(settings: &Settings) -> Result<TargetChoice, TargetError> {
    fn parse<T: FromStr>(text: Option<&str>) -> Result<Option<T>, T::Err> {
        text.filter(|text| !text.is_empty()).map(str::parse).transpose()
    }
    Ok(TargetChoice {
        triple: parse(settings.triple.as_deref())?,
        opt_level: settings.opt_level.map(TryInto::try_into).transpose()?,
        extensions: settings
            .extensions
            .clone()
            .filter(|list| !list.is_empty())
            .map(TryInto::try_into)
            .transpose()?,
        environment: parse(settings.target_env.as_deref())?,
        llc_flags: Vec::new(),
    })
}
