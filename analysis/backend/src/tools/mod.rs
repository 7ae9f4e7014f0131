//! The programs that are run: which there are, where they are installed, and their versions.

mod examine;
mod extra;
mod folders;
mod program;
mod search;
mod tool;

pub use self::extra::FileCheck;
pub(crate) use self::extra::{Build, beside_or_installed};
pub use self::program::Program;
pub use self::search::{Search, ToolError};
pub use self::tool::{Tool, Version};
