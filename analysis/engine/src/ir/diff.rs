//! The IR beside the SPIR-V that it became.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;
use spirv_lens_backend::{Link, Origin, Site, SourceMap};
use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_llvm::{ItemId, Name};
use spirv_lens_spirv::{Binary, Op};

use super::Ir;
use crate::Error;

#[derive(Debug)]
pub struct Diff {
    /// As in `LLVM 22.1.8`.
    pub backend: String,
    /// The flags that llc was given.
    pub flags: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// In the order of the output. Empty if llc wrote none.
    pub rows: Vec<Row>,
    /// The rows again, arranged beside the IR.
    pub sections: Vec<Section>,
}

/// One instruction of the output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub text: String,
    /// The same with names for its ids.
    pub readable: String,
    pub line: Option<u32>,
    pub origin: Origin,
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

/// An IR line and the rows that it became. Either side may be missing.
#[derive(Debug, PartialEq, Eq)]
pub struct Pair {
    pub line: Option<u32>,
    pub rows: Vec<usize>,
}

impl Ir<'_> {
    pub fn diff(&self, function: Option<&str>, cancel: &Cancel) -> Result<Diff, Error> {
        let module = self.module;
        let find = |name: &str| {
            let name = name.trim_start_matches('@');
            let mut ids = [Name::text(name), Name::parse(name.trim_matches('"'))]
                .into_iter()
                .filter_map(|name| module.find_global(&name));
            ids.find(|&id| module[id].is_definition()).ok_or_else(|| Error::NoSuchFunction(name.to_owned()))
        };
        let only = function.map(find).transpose()?;
        let backend = self.backend(cancel)?;
        let verdict = self.verdict(cancel, |_| {})?;
        let (rows, sections) = Default::default();
        let diagnostics = self.diagnostics(cancel, |_| {})?;
        let mut diff =
            Diff { backend: backend.llc.to_string(), flags: backend.llc_flags(), diagnostics, rows, sections };
        if let Some(output) = &verdict.output {
            let functions: Vec<ItemId> =
                only.map_or_else(|| module.definitions().map(|(id, _)| id).collect(), |id| vec![id]);
            let map = backend.source_map(module, output, &functions)?;
            Layout { ir: *self, output, map: &map }.fill(&mut diff, only);
        }
        Ok(diff)
    }
}

struct Layout<'a> {
    ir: Ir<'a>,
    output: &'a Binary,
    map: &'a SourceMap,
}

impl Layout<'_> {
    fn fill(&self, diff: &mut Diff, only: Option<ItemId>) {
        let mut functions = self.output.functions();
        let header = 0..functions.first().map_or(self.output.instructions.len(), |first| first.start);
        functions.retain(|range| only.is_none() || self.map.links[range.start].map(|link| link.item) == only);
        let used = only.map(|_| self.used_by(&functions, &header));
        let names = self.map.names(self.ir.module, self.output);
        let mut add_rows = |indices: &mut dyn Iterator<Item = usize>| {
            let first = diff.rows.len();
            diff.rows.extend(indices.map(|index| {
                let (instruction, link) = (&self.output.instructions[index], self.map.links[index]);
                Row {
                    text: instruction.text(|id| id),
                    readable: instruction.text(|id| names.get(id)),
                    line: link.map(|link| self.line(link)),
                    origin: link
                        .map_or(if index < header.end { Origin::Module } else { Origin::Inferred }, |link| link.origin),
                }
            }));
            first..diff.rows.len()
        };
        let header_rows =
            add_rows(&mut header.clone().filter(|index| used.as_ref().is_none_or(|used| used.contains(index))));
        let function_rows: Vec<Range<usize>> = functions.iter().map(|range| add_rows(&mut range.clone())).collect();

        let pairs = header_rows.map(|row| Pair { line: diff.rows[row].line, rows: vec![row] }).collect();
        let mut sections = vec![Section { kind: SectionKind::Module, pairs }];
        for (range, rows) in functions.into_iter().zip(function_rows) {
            let name = self.output.instructions[range.start].result.map(|id| names.get(id)).unwrap_or_default();
            sections.push(match self.map.links[range.start] {
                Some(Link { item, site: Site::Item, origin: Origin::Exact }) => {
                    let name = self.ir.module[item].name().map_or(name, Name::to_string);
                    Section { kind: SectionKind::Function(name), pairs: beside(self.lines_of(item), rows, &diff.rows) }
                }
                _ => {
                    let line = diff.rows[rows.start].line;
                    Section { kind: SectionKind::Generated(name), pairs: vec![Pair { line, rows: rows.collect() }] }
                }
            });
        }
        sections[1..].sort_by_key(|section| section.pairs.first().and_then(|pair| pair.line));
        diff.sections = sections;
    }

    fn line(&self, link: Link) -> u32 {
        let (text, module) = (self.ir.document().text(), self.ir.module);
        text.line(link.span(module).start)
    }

    fn lines_of(&self, id: ItemId) -> RangeInclusive<u32> {
        let (text, module) = (self.ir.document().text(), self.ir.module);
        let span = module.absolute(id, module[id].span);
        text.line(span.start)..=text.line(span.end)
    }

    /// The module-level instructions that `functions` use, directly or not, with their decorations and capabilities.
    fn used_by(&self, functions: &[Range<usize>], header: &Range<usize>) -> FxHashSet<usize> {
        let instructions = &self.output.instructions;
        let mut pending: Vec<usize> = functions.iter().cloned().flatten().collect();
        let mut used: FxHashSet<usize> = pending.iter().copied().collect();
        while let Some(index) = pending.pop() {
            let definitions = instructions[index].uses().filter_map(|id| self.output.position(id));
            pending.extend(definitions.filter(|position| header.contains(position) && used.insert(*position)));
        }
        let needed: FxHashSet<&str> = (used.iter().flat_map(|&index| instructions[index].requirements()))
            .flat_map(|requirement| requirement.capabilities.iter().chain(&requirement.extensions).copied())
            .collect();
        let belongs = |index: &usize| match &instructions[*index] {
            each if each.is(Op::Capability) => each.enumerant(0).is_some_and(|name| needed.contains(name)),
            each if each.is(Op::Extension) => each.string(0).is_some_and(|name| needed.contains(name)),
            each => {
                let target = each.uses().next().and_then(|id| self.output.position(id));
                each.result.is_none() && target.is_some_and(|target| used.contains(&target))
            }
        };
        let about_them: Vec<usize> = header.clone().filter(belongs).collect();
        used.extend(about_them);
        used
    }
}

/// Every line of a function with its rows. A row that is for a line elsewhere stays after the row before it.
fn beside(lines: RangeInclusive<u32>, range: Range<usize>, rows: &[Row]) -> Vec<Pair> {
    let mut by_line: BTreeMap<u32, Vec<usize>> = lines.clone().map(|line| (line, Vec::new())).collect();
    let mut line = *lines.start();
    for row in range {
        line = rows[row].line.filter(|line| lines.contains(line)).unwrap_or(line);
        by_line.entry(line).or_default().push(row);
    }
    by_line.into_iter().map(|(line, rows)| Pair { line: Some(line), rows }).collect()
}
