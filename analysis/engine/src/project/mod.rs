//! What a file is checked with: the options, the tools, `spirv-lens.toml` and the target.

mod config;
mod engine;
mod options;
mod source;
mod stamps;
mod target;

pub use self::config::CONFIG_FILE;
pub(crate) use self::config::{Config, Level};
pub use self::engine::Engine;
pub use self::options::{Extras, Options};
pub use self::source::{Rejection, SourceError};
pub use self::stamps::Stamps;
pub(crate) use self::target::{
    Expectation, FlagSource, RUN_LINE_CODE, Resolution, header_version, producers, resolve,
};
