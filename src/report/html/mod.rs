//! A diff as one page that needs nothing else.

mod run;
mod sections;
mod text;

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use spirv_lens_base::{Diagnostic, Severity};
use spirv_lens_engine::replay::Replay;
use spirv_lens_engine::{
    Analysis, Diff, Document, Extent, LineOrigins, Origin, Origins, Pair, SourceLine, highlight_ir,
    highlight_source, highlight_spirv,
};

use self::sections::Section;
use self::text::{coloured, escaped, prose};
use super::style::line_number;

const PREAMBLE: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">"#;
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const LEGEND: &str = "Point at a line to see what it goes with, and click to keep it. \
                      ~ marks a link that is inferred.";

pub fn page(file: &str, analysis: &Analysis, diff: &Diff, replay: Option<&Replay>) -> String {
    let document = analysis.document();
    let sections = sections::of(analysis, diff);
    let mut worst = BTreeMap::new();
    for Diagnostic { span, severity, .. } in &diff.diagnostics {
        let known = worst.entry(document.text().line(span.start)).or_insert(*severity);
        *known = *severity.min(known);
    }
    let origins = LineOrigins::new(document, sections.iter().flat_map(Section::code_lines));
    let page = Page { document, diff, replay, origins, worst };
    let mut html = String::new();
    page.write(&mut html, file, &sections).expect("writing to a string cannot fail");
    html
}

struct Page<'a> {
    document: &'a Document,
    diff: &'a Diff,
    replay: Option<&'a Replay>,
    origins: LineOrigins,
    /// For each line that has diagnostics.
    worst: BTreeMap<u32, Severity>,
}

impl Page<'_> {
    fn write(&self, out: &mut String, file: &str, sections: &[Section]) -> fmt::Result {
        self.header(out, file)?;
        writeln!(out, "<main>")?;
        let mut origins = Origins::new(self.document);
        for diagnostic in &self.diff.diagnostics {
            self.diagnostic(out, diagnostic, &mut origins)?;
        }
        for remark in self.why_incomplete().iter().chain(&self.origins.caveats) {
            writeln!(out, r#"<p class="remark">Note that {}.</p>"#, escaped(remark))?;
        }
        if let Some(replay) = self.replay {
            run::input(out, replay)?;
        }
        for section in sections {
            self.section(out, section)?;
        }
        writeln!(out, "</main>")?;
        write!(out, "<footer>")?;
        if self.replay.is_some() {
            run::controls(out)?;
        }
        writeln!(out, r#"<div id="uses"></div><p>{LEGEND}</p></footer>"#)?;
        writeln!(out, "<script>\n{SCRIPT}</script>")?;
        if let Some(replay) = self.replay {
            run::script(out, replay, self.diff)?;
        }
        writeln!(out, "</html>")
    }

    fn header(&self, out: &mut String, file: &str) -> fmt::Result {
        let file = escaped(file);
        let backend = escaped(&self.diff.backend);
        let invocation = escaped(&self.diff.invocation);
        writeln!(out, "{PREAMBLE}")?;
        writeln!(out, "<title>{file} in SPIR-V</title>")?;
        writeln!(out, "<style>\n{STYLE}</style>")?;
        write!(out, "<header><h1>{file}</h1><p>{backend}: <code>{invocation}</code>")?;
        if let Some(compilation) = self.document.compilation() {
            write!(out, "<br>after <code>{}</code>", escaped(&compilation.command))?;
        }
        writeln!(out, r#"</p><label><input type="checkbox" id="raw"> Raw ids</label></header>"#)
    }

    fn why_incomplete(&self) -> Option<String> {
        let backend = &self.diff.backend;
        if self.diff.rows.is_empty() {
            return Some(format!("{backend} writes no SPIR-V, because of the errors above"));
        }
        if self.diff.extent != Extent::Remainder {
            return None;
        }
        Some(format!(
            "{backend} fails on this module, so the SPIR-V is that of what compiles without the \
             faults and without what depends on them"
        ))
    }

    fn diagnostic(
        &self,
        out: &mut String,
        diagnostic: &Diagnostic,
        origins: &mut Origins,
    ) -> fmt::Result {
        let line = self.document.text().line(diagnostic.span.start);
        let shown = origins.show(diagnostic.clone());
        let Diagnostic { span, severity, message, notes, .. } = &shown.diagnostic;
        let (severity, number) = (severity.name(), self.document.shown_text().line(span.start));
        write!(out, r#"<p class="problem {severity}" data-line="{line}">"#)?;
        write!(out, r##"<a href="#L{line}">{severity} on line {number}</a> {}"##, prose(message))?;
        for (place, label) in shown.elsewhere() {
            write!(out, "<br><small>{}: {}</small>", escaped(&place.to_string()), prose(&label))?;
        }
        for note in notes {
            write!(out, "<br><small>{}</small>", prose(note))?;
        }
        writeln!(out, "</p>")
    }

    fn section(&self, out: &mut String, section: &Section) -> fmt::Result {
        let open = if section.is_code { " open" } else { "" };
        writeln!(out, "<details{open}><summary>{}</summary><table>", escaped(&section.title))?;
        let bare = |&line| Pair { line: Some(line), rows: Vec::new(), is_dropped: false };
        let bare_pairs: Vec<Pair> = section.bare_lines.iter().map(bare).collect();
        let mut previous_source = None;
        for pair in section.pairs.iter().copied().chain(&bare_pairs) {
            let code_line = pair.line.filter(|_| section.is_code);
            self.start_row(out, code_line)?;
            if section.is_code && !self.origins.files.is_empty() {
                // A source line that several rows share is shown with the first.
                let source = code_line.and_then(|line| self.origins.of(line));
                self.source(out, source.filter(|&it| previous_source.replace(it) != Some(it)))?;
            }
            self.pair(out, pair)?;
        }
        writeln!(out, "</table></details>")
    }

    /// A row of the user's code can be linked to, and has the mark of its worst diagnostic.
    fn start_row(&self, out: &mut String, line: Option<u32>) -> fmt::Result {
        let Some(line) = line else { return write!(out, "<tr>") };
        write!(out, r#"<tr id="L{line}""#)?;
        if let Some(SourceLine { file, line }) = self.origins.of(line) {
            write!(out, r#" data-source="{file}:{line}""#)?;
        }
        if let Some(severity) = self.worst.get(&line) {
            write!(
                out,
                r#" class="{0}" title="This line has a diagnostic: {0}""#,
                severity.name()
            )?;
        }
        write!(out, ">")
    }

    fn source(&self, out: &mut String, source: Option<SourceLine>) -> fmt::Result {
        write!(out, r#"<td class="source">"#)?;
        if let Some(source) = source {
            let label = escaped(&self.origins.label(source));
            let code = coloured(self.origins.text(source).trim(), highlight_source);
            write!(out, "<div><small>{label}</small> {code}</div>")?;
        }
        write!(out, "</td>")
    }

    fn pair(&self, out: &mut String, pair: &Pair) -> fmt::Result {
        let number = line_number(pair.line);
        let ir = match pair.line {
            Some(line) => coloured(&self.document.pane_text(line), highlight_ir),
            None => String::new(),
        };
        write!(
            out,
            r#"<th>{number}</th><td class="ir"><div data-line="{number}">{ir}</div></td>"#
        )?;
        write!(out, r#"<td class="spirv">"#)?;
        for &index in &pair.rows {
            self.row(out, index)?;
        }
        if pair.is_dropped {
            write!(out, "<i>no instruction</i>")?;
        }
        writeln!(out, "</td></tr>")
    }

    /// One SPIR-V instruction, with named ids and with raw ones. The checkbox hides one of them.
    fn row(&self, out: &mut String, index: usize) -> fmt::Result {
        let row = &self.diff.rows[index];
        let class = if row.origin == Origin::Inferred { r#" class="inferred""# } else { "" };
        let line = line_number(row.line);
        let uses = self.module_rows_used_by(index).join(" ");
        write!(out, r#"<div id="r{index}"{class} data-line="{line}" data-uses="{uses}">"#)?;
        write!(out, r#"<span class="named">{}</span>"#, coloured(&row.readable, highlight_spirv))?;
        write!(out, r#"<span class="raw">{}</span>"#, coloured(&row.text, highlight_spirv))?;
        write!(out, "</div>")
    }

    /// The HTML ids of the types, constants and the like that a row needs.
    fn module_rows_used_by(&self, index: usize) -> Vec<String> {
        let mut ids = Vec::new();
        for used in self.diff.used_by(index) {
            if self.diff.rows[used].origin == Origin::Module {
                ids.push(format!("r{used}"));
            }
        }
        ids
    }
}
