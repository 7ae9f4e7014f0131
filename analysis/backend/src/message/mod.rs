//! Reads what a failing tool prints into a [`ToolMessage`].
//!
//! All that we know of the tools' wording is in this folder, and in the tables that `causes` reads. When a new release words something
//! differently, this is the place to mend.

mod causes;
mod compiler;
mod crash;
mod executions;
mod file_check;
mod frames;
mod ids;
mod outline;
mod restated;
mod spirv_tools;
mod symptoms;
mod tool_message;
mod topic;

pub(crate) use self::causes::{Cause, Guilty};
pub(crate) use self::compiler::{may_name_a_place, read_compiler, refused_option};
pub(crate) use self::executions::{TRACE_PASSES, failing_pass, is_pass_manager};
pub use self::file_check::{Match, Mismatch, MismatchKind, Searched};
pub(crate) use self::frames::backend_frames;
pub(crate) use self::ids::Spelling;
pub(crate) use self::outline::Outline;
pub(crate) use self::spirv_tools::{read_assembler, read_linker, read_validator};
pub(crate) use self::tool_message::{Kind, Refusal, Stage, ToolMessage, ValidatorClues, clause};
pub(crate) use self::topic::Topic;
