//! Chooses the lines that the page shows.

use std::collections::BTreeSet;

use spirv_lens_engine::{Analysis, Diff, Extent, Pair, SectionKind};

/// Lines under one heading.
pub struct Section<'a> {
    pub title: String,
    /// Its lines are the user's code, in order. Otherwise each is the first to need an instruction.
    pub is_code: bool,
    pub pairs: Vec<&'a Pair>,
    /// Lines that have no SPIR-V beside them.
    pub bare_lines: Vec<u32>,
}

impl Section<'_> {
    pub fn code_lines(&self) -> impl Iterator<Item = u32> {
        let paired = self.pairs.iter().filter(|_| self.is_code).filter_map(|pair| pair.line);
        paired.chain(self.bare_lines.iter().copied())
    }
}

/// Those of the diff, and further ones so that each function and each diagnostic has its lines.
pub fn of<'a>(analysis: &Analysis, diff: &'a Diff) -> Vec<Section<'a>> {
    let text = analysis.document().text();
    let bare = |title, bare_lines| Section { title, is_code: true, pairs: Vec::new(), bare_lines };
    if diff.rows.is_empty() {
        return vec![bare("the module".to_owned(), (1..=text.line_count()).collect())];
    }

    let mut sections = Vec::new();
    let mut shown = BTreeSet::new();
    for section in diff.sections.iter().filter(|section| !section.pairs.is_empty()) {
        let is_code = matches!(section.kind, SectionKind::Function(_));
        if is_code {
            shown.extend(section.pairs.iter().filter_map(|pair| pair.line));
        }
        let (title, pairs) = (section.kind.title(), section.pairs.iter().collect());
        sections.push(Section { title, is_code, pairs, bare_lines: Vec::new() });
    }
    if diff.extent == Extent::Remainder {
        for function in analysis.outline().into_iter().filter(|entry| !entry.children.is_empty()) {
            let lines = text.line(function.span.start)..=text.line(function.span.end);
            if !shown.contains(lines.start()) {
                shown.extend(lines.clone());
                sections
                    .push(bare(format!("{}, which is left out", function.name), lines.collect()));
            }
        }
    }
    let mut others: Vec<u32> = diff.diagnostics.iter().map(|it| text.line(it.span.start)).collect();
    others.retain(|&line| shown.insert(line));
    if !others.is_empty() {
        sections.push(bare("other lines with a diagnostic".to_owned(), others));
    }
    sections
}
