//! Arranges the instructions of an output beside the lines that they came from.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_backend::{Derived, Link, Origin, Site, SourceMap};
use spirv_lens_llvm::{ItemId, Name};
use spirv_lens_spirv::{Binary, Op};

use super::{Diff, Ir, Pair, Row, Section, SectionKind};

pub(super) struct Layout<'a> {
    pub ir: Ir<'a>,
    /// The module that the map's links are into.
    pub compiled: &'a Derived,
    pub output: &'a Arc<Binary>,
    pub map: &'a SourceMap,
}

impl Layout<'_> {
    pub fn fill(&self, mut diff: Diff, only: Option<&[ItemId]>) -> Diff {
        let mut functions = self.output.functions();
        let header =
            0..functions.first().map_or(self.output.instructions.len(), |first| first.start);
        functions.retain(|range| {
            only.is_none_or(|only| {
                self.map.links[range.start].is_some_and(|link| only.contains(&link.item))
            })
        });
        let used = only.map(|_| self.used_by(&functions, &header));
        let names = self.map.names(&self.compiled.module, self.output);
        let mut add_rows = |indices: &mut dyn Iterator<Item = usize>| {
            let first = diff.rows.len();
            diff.rows.extend(indices.map(|index| {
                let (instruction, link) = (&self.output.instructions[index], self.map.links[index]);
                Row {
                    index,
                    text: instruction.text(|id| id),
                    readable: instruction.text(|id| names.get(id)),
                    line: link.map(|link| self.line(link)),
                    origin: link.map_or(
                        if index < header.end { Origin::Module } else { Origin::Inferred },
                        |link| link.origin,
                    ),
                }
            }));
            first..diff.rows.len()
        };
        let header_rows = add_rows(
            &mut header
                .clone()
                .filter(|index| used.as_ref().is_none_or(|used| used.contains(index))),
        );
        let function_rows: Vec<Range<usize>> =
            functions.iter().map(|range| add_rows(&mut range.clone())).collect();

        let pairs = header_rows
            .map(|row| Pair { line: diff.rows[row].line, rows: vec![row], is_dropped: false })
            .collect();
        let mut sections = vec![Section { kind: SectionKind::Module, pairs }];
        for (range, rows) in functions.into_iter().zip(function_rows) {
            let name = self.output.instructions[range.start]
                .result
                .map(|id| names.get(id))
                .unwrap_or_default();
            sections.push(match self.map.links[range.start] {
                Some(Link { item, site: Site::Item, origin: Origin::Exact }) => {
                    let name = self.compiled.module[item].name().map_or(name, Name::to_string);
                    Section {
                        kind: SectionKind::Function(name),
                        pairs: self.beside(item, rows, &diff.rows),
                    }
                }
                _ => {
                    let line = diff.rows[rows.start].line;
                    Section {
                        kind: SectionKind::Generated(name),
                        pairs: vec![Pair { line, rows: rows.collect(), is_dropped: false }],
                    }
                }
            });
        }
        sections[1..].sort_by_key(|section| section.pairs.first().and_then(|pair| pair.line));
        Diff { sections, output: Some(self.output.clone()), ..diff }
    }

    fn line(&self, link: Link) -> u32 {
        self.ir
            .document()
            .text()
            .line(self.compiled.to_source(link.span(&self.compiled.module)).start)
    }

    /// Every line of a function with its rows. A row that is for a line elsewhere stays after the
    /// row before it.
    fn beside(&self, function: ItemId, range: Range<usize>, rows: &[Row]) -> Vec<Pair> {
        let (text, module) = (self.ir.document().text(), self.ir.module);
        let id = module.item_at(
            self.compiled
                .to_source(
                    self.compiled.module.absolute(function, self.compiled.module[function].head()),
                )
                .start,
        );
        let lines =
            self.ir.line(id, module[id].span)..=text.line(module.absolute(id, module[id].span).end);
        let mut pairs: Vec<Pair> = lines
            .clone()
            .map(|line| Pair { line: Some(line), rows: Vec::new(), is_dropped: false })
            .collect();
        let mut line = *lines.start();
        for row in range {
            line = rows[row].line.filter(|line| lines.contains(line)).unwrap_or(line);
            pairs[(line - lines.start()) as usize].rows.push(row);
        }
        for instruction in module[id].function().iter().flat_map(|function| function.instructions())
        {
            let pair = &mut pairs[(self.ir.line(id, instruction.span) - lines.start()) as usize];
            pair.is_dropped = pair.rows.is_empty();
        }
        pairs
    }

    /// The module-level instructions that `functions` use, directly or not, with their decorations
    /// and capabilities.
    fn used_by(&self, functions: &[Range<usize>], header: &Range<usize>) -> FxHashSet<usize> {
        let instructions = &self.output.instructions;
        let mut pending: Vec<usize> = functions.iter().cloned().flatten().collect();
        let mut used: FxHashSet<usize> = pending.iter().copied().collect();
        while let Some(index) = pending.pop() {
            let definitions = instructions[index].uses().filter_map(|id| self.output.position(id));
            pending.extend(
                definitions.filter(|position| header.contains(position) && used.insert(*position)),
            );
        }
        let needed: FxHashSet<&str> =
            (used.iter().flat_map(|&index| instructions[index].requirements()))
                .flat_map(|requirement| {
                    requirement.capabilities.iter().chain(&requirement.extensions).copied()
                })
                .collect();
        let belongs = |index: &usize| match &instructions[*index] {
            each if each.is(Op::Capability) => {
                each.enumerant(0).is_some_and(|name| needed.contains(name))
            }
            each if each.is(Op::Extension) => {
                each.string(0).is_some_and(|name| needed.contains(name))
            }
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
