//! The IR beside the SPIR-V that it became.

use std::sync::Arc;

use spirv_lens_backend::{Backend, Derived, Origin};
use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_llvm::{ItemId, Name};
use spirv_lens_spirv::{Binary, Instruction, Op};

use super::Ir;
use super::layout::Layout;
use crate::{Analysis, Error};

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
            Self::Function(name) => format!("@{name}"),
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

/// A way to say which function is meant.
#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    Name(&'a str),
    Offset(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DiffRequest<'a> {
    /// Only this function, and the module-level instructions that it uses. An offset outside
    /// functions means all.
    pub function: Option<Place<'a>>,
    /// Compile only a slice around the function, unless the whole module is compiled already.
    pub may_preview: bool,
    /// If the module does not compile, show what does.
    pub may_be_partial: bool,
}

impl Analysis {
    pub fn diff(&self, request: DiffRequest, cancel: &Cancel) -> Result<Diff, Error> {
        let ir = self.ir_for(request.function)?;
        let only = request.function.map(|place| ir.function(place)).transpose()?.flatten();
        if let Some(function) =
            only.filter(|_| request.may_preview && ir.state.verdict.peek().is_none())
        {
            let preview = ir.preview(function, cancel)?;
            if !preview.rows.is_empty() {
                return Ok(Diff { diagnostics: self.known_diagnostics(), ..preview });
            }
        }
        let diff = ir.diff(only, request.may_be_partial, cancel)?;
        Ok(Diff { diagnostics: self.diagnostics(cancel, |_| {})?, ..diff })
    }

    /// The shell command that compiles the file as we do.
    pub fn command(&self) -> Result<String, Error> {
        let quoted = |path: &std::path::Path| {
            shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
        };
        let file = self.document().path.as_deref().map_or("-".to_owned(), quoted);
        Ok(self.ir_at(0)?.backend(&Cancel::default())?.command(&file, |tool| quoted(&tool.path)))
    }

    /// The module that has the function.
    pub(super) fn ir_for(&self, place: Option<Place>) -> Result<Ir<'_>, Error> {
        match place {
            Some(Place::Offset(offset)) => self.ir_at(offset),
            Some(name) => self
                .modules()
                .filter_map(|module| module.ir_at(0).ok())
                .find(|ir| ir.function(name).is_ok())
                .map_or_else(|| self.ir_at(0), Ok),
            None => self.ir_at(0),
        }
    }
}

impl Ir<'_> {
    pub(super) fn function(&self, place: Place) -> Result<Option<ItemId>, Error> {
        let (module, is_definition) = (self.module, |id: &ItemId| self.module[*id].is_definition());
        match place {
            Place::Offset(offset) => Ok(self.item_around(offset).filter(is_definition)),
            Place::Name(name) => {
                let name = name.trim_start_matches('@');
                let mut ids = [Name::text(name), Name::parse(name.trim_matches('"'))]
                    .into_iter()
                    .filter_map(|name| module.find_global(&name));
                ids.find(is_definition)
                    .map(Some)
                    .ok_or_else(|| Error::NoSuchFunction(name.to_owned()))
            }
        }
    }

    /// Without diagnostics.
    pub(crate) fn diff(
        &self,
        only: Option<ItemId>,
        may_be_partial: bool,
        cancel: &Cancel,
    ) -> Result<Diff, Error> {
        let (backend, original) = (self.backend(cancel)?, Derived::original(self.module));
        let compile = || Ok::<_, Error>(self.verdict(cancel, |_| {})?.output.clone());
        let of_all =
            if only.is_none() { backend.source_map_while(self.module, compile)? } else { None };
        let verdict = self.verdict(cancel, |_| {})?;
        let (compiled, output, extent) = match (
            &verdict.output,
            verdict.remainder.as_ref().zip(verdict.remainder_output.as_ref()),
        ) {
            (Some(output), _) => (&original, output, Extent::Whole),
            (None, Some((remainder, output))) if may_be_partial => {
                (remainder, output, Extent::Remainder)
            }
            _ => return Ok(empty(&backend)),
        };
        let functions: Vec<ItemId> = match only {
            Some(id) if extent == Extent::Whole => vec![id],
            Some(id) => Vec::from_iter(
                self.module[id].name().and_then(|name| compiled.module.find_global(name)),
            ),
            None => compiled.module.definitions().map(|(id, _)| id).collect(),
        };
        let map =
            of_all.map_or_else(|| backend.source_map(&compiled.module, output, &functions), Ok)?;
        Ok(Layout { ir: *self, compiled, output, map: &map }
            .fill(Diff { extent, ..empty(&backend) }, only.map(|_| &functions[..])))
    }

    /// Without diagnostics.
    pub(super) fn preview(&self, function: ItemId, cancel: &Cancel) -> Result<Diff, Error> {
        let backend = self.backend(cancel)?;
        let diff = Diff { extent: Extent::Slice, ..empty(&backend) };
        let Some((output, map)) = backend.preview(self.module, function)? else { return Ok(diff) };
        Ok(Layout {
            ir: *self,
            compiled: &Derived::original(self.module),
            output: &output,
            map: &map,
        }
        .fill(diff, Some(&[function])))
    }
}

fn empty(backend: &Backend) -> Diff {
    let invocation = [backend.compiler.plain_name()]
        .into_iter()
        .chain(backend.flags())
        .collect::<Vec<_>>()
        .join(" ");
    Diff { backend: backend.compiler.to_string(), invocation, ..Diff::default() }
}

impl Diff {
    pub(crate) fn instruction(&self, row: usize) -> Option<&Instruction> {
        Some(&self.output.as_ref()?.instructions[self.rows[row].index])
    }

    /// The rows that define the ids that `row` uses, in the order of its operands.
    pub fn used_by(&self, row: usize) -> Vec<usize> {
        let position = |id| self.output.as_ref()?.position(id);
        let positions =
            self.instruction(row).into_iter().flat_map(Instruction::uses).filter_map(position);
        positions
            .filter_map(|index| self.rows.binary_search_by_key(&index, |row| row.index).ok())
            .collect()
    }

    /// What the part of the module that a row outside the functions is in holds.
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
        let declaration = self.instruction(row)?;
        let name = match declaration.op()? {
            Op::Capability => declaration.enumerant(0)?,
            Op::Extension => declaration.string(0)?,
            _ => return None,
        };
        let needs_it = |each: &Instruction| {
            each.requirements().into_iter().any(|needs| {
                needs.capabilities.iter().chain(&needs.extensions).any(|&needed| needed == name)
            })
        };
        Some(
            (0..self.rows.len())
                .filter(|&other| self.instruction(other).is_some_and(needs_it))
                .collect(),
        )
    }

    /// What hover says of the row's opcode.
    pub fn opcode_hover(&self, row: usize) -> Option<crate::Hover> {
        let opcode = spirv_lens_spirv::grammar::opcode(self.instruction(row)?.opcode.into())?;
        Some(crate::reference::opcode_hover(opcode, spirv_lens_base::Span::default()))
    }

    /// For each row, whether `earlier` has no such row. Ids that are only renumbered do not count.
    pub fn changes_since(&self, earlier: &Self) -> Vec<bool> {
        let mut is_new = vec![true; self.rows.len()];
        let keys = |diff: &Self| {
            diff.rows
                .iter()
                .map(|row| crate::lines::without_numbers(&row.readable))
                .collect::<Vec<_>>()
        };
        crate::lines::common_lines(&keys(earlier), &keys(self))
            .into_iter()
            .for_each(|(_, row)| is_new[row] = false);
        is_new
    }
}
