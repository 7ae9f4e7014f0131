//! Follows `!dbg` to a place in the source program.

use smol_str::SmolStr;
use spirv_lens_base::MAX_NESTING;

use super::item::ItemView;
use super::node::{DebugKind, DebugNode};
use crate::Attachment;

/// A place in the source program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceLocation {
    pub file: DebugFile,
    /// From 1. It is 0 for code that belongs to no line.
    pub line: u32,
    /// From 1, in bytes. It is 0 if it is not known.
    pub column: u32,
    /// The function that the place is in, as the source names it.
    pub function: Option<SmolStr>,
}

/// A file of the source program, as debug info names it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugFile {
    /// Empty if the debug info names no file.
    pub filename: SmolStr,
    /// What a relative `filename` is relative to.
    pub directory: SmolStr,
    /// Of the text that was compiled, in hexadecimal.
    pub md5: Option<SmolStr>,
}

impl ItemView<'_> {
    /// Where the `!dbg` of an instruction, a function or a variable says that it comes from. For
    /// inlined code, the place in the function that was inlined comes first, and then each call
    /// that has led there.
    pub fn source_locations(self, attachments: &[Attachment]) -> Vec<SourceLocation> {
        let mut locations = Vec::new();
        let mut next = self.attached(attachments, "dbg").and_then(|node| self.debug_node(&node));
        // Bounded, since a location can be inlined at itself.
        while let Some(node) = next
            && locations.len() < MAX_NESTING as usize
        {
            if node.kind == DebugKind::GlobalVariableExpression {
                let variable = self.node_in(&node, "var");
                return Vec::from_iter(variable.map(|variable| self.location_of(variable)));
            }
            next = self.node_in(&node, "inlinedAt");
            locations.push(self.location_of(node));
        }
        locations
    }

    /// The file and the function are those of the nearest scopes around `node` that name them.
    fn location_of(self, node: DebugNode) -> SourceLocation {
        let number = |name| node.integer(name).and_then(|it| it.try_into().ok()).unwrap_or(0);
        let mut location =
            SourceLocation { line: number("line"), column: number("column"), ..Default::default() };
        let scopes = std::iter::successors(Some(node), |inner| self.node_in(inner, "scope"));
        // Bounded, since a scope can name itself as its own scope.
        for scope in scopes.take(MAX_NESTING as usize) {
            if location.file.filename.is_empty()
                && let Some(file) = self.node_in(&scope, "file")
            {
                location.file = DebugFile::of(&file);
            }
            if scope.kind == DebugKind::Subprogram && location.function.is_none() {
                location.function = scope.text("name").map(SmolStr::new);
            }
            if location.function.is_some() && !location.file.filename.is_empty() {
                break;
            }
        }
        location
    }

    fn node_in(self, node: &DebugNode, field: &str) -> Option<DebugNode> {
        self.debug_node(node.field(field)?)
    }
}

impl DebugFile {
    fn of(file: &DebugNode) -> Self {
        let has_md5 = file.keyword("checksumkind") == Some("CSK_MD5");
        Self {
            filename: file.text("filename").unwrap_or_default().into(),
            directory: file.text("directory").unwrap_or_default().into(),
            md5: if has_md5 { file.text("checksum").map(SmolStr::new) } else { None },
        }
    }
}
