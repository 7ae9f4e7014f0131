//! Arranges the instructions of an output beside the lines that they came from.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_backend::{Derived, Link, Origin, Site, SourceMap, map_in_parallel};
use spirv_lens_llvm::{ItemId, Name};
use spirv_lens_spirv::{Binary, Instruction, Names};

use super::model::{Diff, Pair, Row, Section, SectionKind, declared_feature, needed_features};
use crate::check::Ir;

/// The fewest rows that are worth a thread.
const ROWS_PER_TASK: usize = 4096;

pub(super) struct Layout<'a> {
    pub ir: Ir<'a>,
    /// The module that the map's links are into.
    pub compiled: &'a Derived,
    pub output: &'a Arc<Binary>,
    pub map: &'a SourceMap,
}

impl Layout<'_> {
    /// Gives `diff` the rows and sections of all functions, or `only` of some.
    pub fn fill(&self, diff: Diff, only: Option<&[ItemId]>) -> Diff {
        let mut functions = self.output.functions();
        let header_end = match functions.first() {
            Some(first) => first.start,
            None => self.output.instructions.len(),
        };
        let mut header: Vec<usize> = (0..header_end).collect();
        if let Some(only) = only {
            functions.retain(|function| {
                self.map.links[function.start].is_some_and(|link| only.contains(&link.item))
            });
            let used = self.used_by(&functions, header_end);
            header.retain(|index| used.contains(index));
        }

        let names = self.map.names(&self.compiled.module, self.output);
        let mut rows = Vec::new();
        let mut pairs = Vec::new();
        for index in header {
            let row = self.row(index, &names, Origin::Module);
            pairs.push(Pair { line: row.line, rows: vec![rows.len()], is_dropped: false });
            rows.push(row);
        }
        let mut sections = vec![Section { kind: SectionKind::Module, pairs }];
        let mut first = rows.len();
        rows.extend(self.rows_of(&functions, &names));
        for function in functions {
            sections.push(self.section(first..first + function.len(), &rows, &names));
            first += function.len();
        }
        sections[1..].sort_by_key(|section| section.pairs.first().and_then(|pair| pair.line));
        Diff { rows, sections, output: Some(self.output.clone()), ..diff }
    }

    fn rows_of(&self, functions: &[Range<usize>], names: &Names) -> Vec<Row> {
        let indices: Vec<usize> = functions.iter().cloned().flatten().collect();
        let tasks: Vec<&[usize]> = indices.chunks(ROWS_PER_TASK).collect();
        let by_task: Vec<Vec<Row>> = map_in_parallel(&tasks, |task| {
            task.iter().map(|&index| self.row(index, names, Origin::Inferred)).collect()
        });
        by_task.into_iter().flatten().collect()
    }

    /// `unlinked` is the origin of an instruction that the map has no line for.
    fn row(&self, index: usize, names: &Names, unlinked: Origin) -> Row {
        let instruction = &self.output.instructions[index];
        let link = self.map.links[index];
        Row {
            index,
            checks: Vec::new(),
            text: instruction.text(|id| id),
            readable: instruction.text(|id| names.get(id)),
            line: link.map(|link| self.line(link)),
            origin: link.map_or(unlinked, |link| link.origin),
        }
    }

    fn line(&self, link: Link) -> u32 {
        self.ir.line_of(self.compiled.to_source(link.span(&self.compiled.module)))
    }

    /// `range` is the rows of one function.
    fn section(&self, range: Range<usize>, rows: &[Row], names: &Names) -> Section {
        let head = &rows[range.start];
        let result = self.output.instructions[head.index].result;
        let name = result.map(|id| names.get(id)).unwrap_or_default();
        if let Some(Link { item, site: Site::Item, origin: Origin::Exact }) =
            self.map.links[head.index]
        {
            let name = self.compiled.module[item].name().map_or(name, Name::to_string);
            let pairs = self.beside(self.in_file(item), range, rows);
            return Section { kind: SectionKind::Function(name), pairs };
        }
        let pair = Pair { line: head.line, rows: range.collect(), is_dropped: false };
        Section { kind: SectionKind::Generated(name), pairs: vec![pair] }
    }

    /// The item of the user's module that one of the compiled module is a copy of.
    fn in_file(&self, item: ItemId) -> ItemId {
        let copy = &self.compiled.module;
        let head = self.compiled.to_source(copy.absolute(item, copy[item].head()));
        self.ir.module.item_at(head.start)
    }

    /// Every line of a function with its rows. A row that is for a line elsewhere stays after the
    /// row before it.
    fn beside(&self, id: ItemId, range: Range<usize>, rows: &[Row]) -> Vec<Pair> {
        let item = &self.ir.module[id];
        let span = self.ir.module.absolute(id, item.span);
        let first = self.ir.line_of(span);
        let lines = first..=self.ir.document().text().line(span.end);

        let empty = |line| Pair { line: Some(line), rows: Vec::new(), is_dropped: false };
        let mut pairs: Vec<Pair> = lines.clone().map(empty).collect();
        let mut current = first;
        for row in range {
            if let Some(line) = rows[row].line
                && lines.contains(&line)
            {
                current = line;
            }
            pairs[(current - first) as usize].rows.push(row);
        }
        if let Some(function) = item.function() {
            for instruction in function.instructions() {
                let pair = &mut pairs[(self.ir.line(id, instruction.span) - first) as usize];
                pair.is_dropped = pair.rows.is_empty();
            }
        }
        pairs
    }

    /// The module-level instructions that `functions` use, directly or not, with their decorations
    /// and capabilities.
    fn used_by(&self, functions: &[Range<usize>], header_end: usize) -> FxHashSet<usize> {
        let instructions = &self.output.instructions;
        let mut pending: Vec<usize> = functions.iter().cloned().flatten().collect();
        let mut used: FxHashSet<usize> = pending.iter().copied().collect();
        let mut needed: FxHashSet<&str> = FxHashSet::default();
        while let Some(index) = pending.pop() {
            needed.extend(needed_features(&instructions[index]));
            for definition in instructions[index].uses().filter_map(|id| self.output.position(id)) {
                if definition < header_end && used.insert(definition) {
                    pending.push(definition);
                }
            }
        }
        let belongs = |index: &usize| match declared_feature(&instructions[*index]) {
            Some(name) => needed.contains(name),
            None => self.annotated_by(&instructions[*index]).is_some_and(|it| used.contains(&it)),
        };
        let about_them: Vec<usize> = (0..header_end).filter(belongs).collect();
        used.extend(about_them);
        used
    }

    /// The instruction that a name, a decoration or an entry point is about.
    fn annotated_by(&self, annotation: &Instruction) -> Option<usize> {
        if annotation.result.is_some() {
            return None;
        }
        self.output.position(annotation.uses().next()?)
    }
}
