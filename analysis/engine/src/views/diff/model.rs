//! The SPIR-V of a module, as rows that know their lines.

use std::sync::Arc;

use spirv_lens_backend::Origin;
use spirv_lens_base::Diagnostic;
use spirv_lens_spirv::{Binary, Instruction, Op};

use crate::check::readable_name;
use crate::document::{Document, common_lines, without_numbers};
use crate::origin::LineOrigins;
use crate::views::replay::Spot;

#[derive(Debug, Default)]
pub struct Diff {
    /// As in `LLVM 22.1.8`.
    pub backend: String,
    /// The program's plain name, and the flags that it was given.
    pub invocation: String,
    pub extent: Extent,
    pub diagnostics: Vec<Diagnostic>,
    /// In the order of the output. Empty if the backend wrote none.
    pub rows: Vec<Row>,
    /// The rows again, arranged beside the IR.
    pub sections: Vec<Section>,
    pub(crate) output: Option<Arc<Binary>>,
}

/// What was compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Whole,
    /// The function and its neighbours.
    Slice,
    /// The module without its faults, and without what depends on them.
    Remainder,
}

/// One instruction of the output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub text: String,
    /// The same with names for its ids.
    pub readable: String,
    pub line: Option<u32>,
    pub origin: Origin,
    /// The lines of the checks that have matched it, once the test has been run.
    #[doc(hidden)]
    pub checks: Vec<u32>,
    /// In the output.
    pub(crate) index: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Section {
    pub kind: SectionKind,
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// What stands before the functions. Each pair's line is only its first cause.
    Module,
    Function(String),
    /// A function that the IR does not have.
    Generated(String),
}

impl SectionKind {
    pub fn title(&self) -> String {
        match self {
            Self::Module => {
                "module, each instruction beside the first line that needs it".to_owned()
            }
            Self::Function(name) => readable_name(name).unwrap_or(format!("@{name}")),
            Self::Generated(name) => format!("{name}, written by the backend"),
        }
    }
}

/// An IR line and the rows that it became. Either side may be missing.
#[derive(Debug, PartialEq, Eq)]
pub struct Pair {
    pub line: Option<u32>,
    pub rows: Vec<usize>,
    /// The line has an instruction, and no row is for it.
    pub is_dropped: bool,
}

/// What a row is to the function that it is in.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowRole {
    /// `OpFunction`, `OpFunctionParameter` or `OpFunctionEnd`.
    Frame,
    Other,
}

impl Diff {
    pub(crate) fn instruction(&self, row: usize) -> Option<&Instruction> {
        Some(&self.output.as_ref()?.instructions[self.rows[row].index])
    }

    /// Where a replay shows the values of a row. Only the output of the whole module is run.
    #[doc(hidden)]
    pub fn spot_of(&self, row: usize) -> Option<Spot> {
        (self.extent == Extent::Whole).then(|| Spot::Row(self.rows[row].index))
    }

    /// The row of the instruction that has this index in the output.
    #[doc(hidden)]
    pub fn row_of_instruction(&self, index: usize) -> Option<usize> {
        self.rows.binary_search_by_key(&index, |row| row.index).ok()
    }

    /// Each row with its instruction.
    pub(crate) fn instructions(&self) -> impl Iterator<Item = (usize, &Instruction)> {
        (0..self.rows.len()).filter_map(|row| Some((row, self.instruction(row)?)))
    }

    #[doc(hidden)]
    pub fn role(&self, row: usize) -> RowRole {
        match self.instruction(row).and_then(Instruction::op) {
            Some(Op::Function | Op::FunctionParameter | Op::FunctionEnd) => RowRole::Frame,
            _ => RowRole::Other,
        }
    }

    /// Where the lines of its functions come from.
    #[doc(hidden)]
    pub fn line_origins(&self, document: &Document) -> LineOrigins {
        let is_function = |section: &&Section| matches!(section.kind, SectionKind::Function(_));
        let pairs = self.sections.iter().filter(is_function).flat_map(|section| &section.pairs);
        LineOrigins::new(document, pairs.filter_map(|pair| pair.line))
    }

    /// The rows that define the ids that `row` uses, in the order of its operands.
    pub fn used_by(&self, row: usize) -> Vec<usize> {
        let Some(output) = &self.output else { return Vec::new() };
        let mut rows = Vec::new();
        for id in output.instructions[self.rows[row].index].uses() {
            if let Some(index) = output.position(id) {
                rows.extend(self.rows.binary_search_by_key(&index, |row| row.index));
            }
        }
        rows
    }

    /// For a row outside the functions, what its part of the module holds.
    pub fn part_of(&self, row: usize) -> &'static str {
        match self.instruction(row).and_then(Instruction::op) {
            Some(op) if op.is_debug() => "names",
            Some(op) if op.is_annotation() => "decorations",
            Some(
                Op::Capability
                | Op::Extension
                | Op::ExtInstImport
                | Op::MemoryModel
                | Op::EntryPoint
                | Op::ExecutionMode
                | Op::ExecutionModeId,
            ) => "capabilities and entry points",
            _ => "types, constants and variables",
        }
    }

    /// If `row` declares a capability or an extension, the rows that need it.
    pub fn needing(&self, row: usize) -> Option<Vec<usize>> {
        let declared = declared_feature(self.instruction(row)?)?;
        let mut rows = Vec::new();
        for (other, instruction) in self.instructions() {
            if needed_features(instruction).any(|needed| needed == declared) {
                rows.push(other);
            }
        }
        Some(rows)
    }

    /// For each row, whether `earlier` has no such row. Ids that are only renumbered do not count.
    pub fn changes_since(&self, earlier: &Self) -> Vec<bool> {
        let mut is_new = vec![true; self.rows.len()];
        for (_, row) in common_lines(&earlier.unnumbered_rows(), &self.unnumbered_rows()) {
            is_new[row] = false;
        }
        is_new
    }

    fn unnumbered_rows(&self) -> Vec<String> {
        self.rows.iter().map(|row| without_numbers(&row.readable)).collect()
    }
}

/// The name in an `OpCapability` or an `OpExtension`.
pub(crate) fn declared_feature(instruction: &Instruction) -> Option<&str> {
    match instruction.op()? {
        Op::Capability => instruction.enumerant(0),
        Op::Extension => instruction.string(0),
        _ => None,
    }
}

/// The capabilities and extensions of which an instruction needs some.
pub(super) fn needed_features(instruction: &Instruction) -> impl Iterator<Item = &'static str> {
    let requirements = instruction.requirements().into_iter();
    requirements.flat_map(|needs| needs.capabilities.iter().chain(&needs.extensions).copied())
}
