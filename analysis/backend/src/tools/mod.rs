//! The programs that are run: which there are, where they are installed, and their versions.

mod examine;
mod folders;
mod program;
mod search;
mod tool;

pub use self::program::Program;
pub use self::search::{Search, ToolError};
pub use self::tool::{Tool, Version};
