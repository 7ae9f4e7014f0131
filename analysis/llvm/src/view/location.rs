//! Follows `!dbg` to a place in the source program.

use smol_str::SmolStr;
use spirv_lens_base::MAX_NESTING;

use super::item::ItemView;
use super::node::{DebugKind, DebugNode};
use crate::Instruction;

/// The place in the source program that an instruction comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    /// Empty if the debug info names no file.
    pub filename: SmolStr,
    /// What a relative `filename` is relative to.
    pub directory: SmolStr,
    /// From 1. It is 0 for code that belongs to no line.
    pub line: u32,
    /// From 1. It is 0 if it is not known.
    pub column: u32,
}

impl ItemView<'_> {
    /// Where the instruction's `!dbg` says that it comes from. For inlined code, this is the place
    /// in the function that was inlined.
    pub fn source_location(self, instruction: &Instruction) -> Option<SourceLocation> {
        let location = self.debug_node(&self.attached(&instruction.attachments, "dbg")?)?;
        if location.kind != DebugKind::Location {
            return None;
        }
        let mut source = SourceLocation {
            filename: SmolStr::default(),
            directory: SmolStr::default(),
            line: location.integer("line").unwrap_or(0).try_into().ok()?,
            column: location.integer("column").unwrap_or(0).try_into().ok()?,
        };
        if let Some(file) = self.file_of(&location) {
            source.filename = file.text("filename").unwrap_or_default().into();
            source.directory = file.text("directory").unwrap_or_default().into();
        }
        Some(source)
    }

    /// The file of the nearest scope around `location` that names one.
    fn file_of(self, location: &DebugNode) -> Option<DebugNode> {
        let mut scope = self.debug_node(location.field("scope")?)?;
        // Bounded, since a scope can name itself as its own scope.
        for _ in 0..MAX_NESTING {
            if let Some(reference) = scope.field("file")
                && let Some(file) = self.debug_node(reference)
            {
                return Some(file);
            }
            scope = self.debug_node(scope.field("scope")?)?;
        }
        None
    }
}
