//! A diff as one page that needs nothing else.

use std::fmt::{self, Write};

use spirv_lens_base::{Diagnostic, Span, printable};
use spirv_lens_engine::{
    Diff, Document, Highlight, Origin, Pair, Section, SectionKind, highlight_ir, highlight_spirv,
};

use super::style::line_number;

const PREAMBLE: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">"#;
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const HELP: &str = "Point at a line to see what it goes with, and click to keep it. \
                    ~ marks a link that is inferred.";

pub fn page(file: &str, document: &Document, diff: &Diff) -> String {
    let mut html = String::new();
    Page { document, diff }.write(&mut html, file).expect("writing to a string cannot fail");
    html
}

struct Page<'a> {
    document: &'a Document,
    diff: &'a Diff,
}

impl Page<'_> {
    fn write(&self, out: &mut String, file: &str) -> fmt::Result {
        self.header(out, file)?;
        writeln!(out, "<main>")?;
        for diagnostic in &self.diff.diagnostics {
            self.diagnostic(out, diagnostic)?;
        }
        for section in &self.diff.sections {
            if !section.pairs.is_empty() {
                self.section(out, section)?;
            }
        }
        if self.diff.rows.is_empty() {
            self.ir_alone(out)?;
        }
        writeln!(out, "</main>")?;
        writeln!(out, r#"<footer id="uses">{HELP}</footer>"#)?;
        writeln!(out, "<script>\n{SCRIPT}</script>\n</html>")
    }

    fn header(&self, out: &mut String, file: &str) -> fmt::Result {
        let file = escaped(file);
        let backend = escaped(&self.diff.backend);
        let invocation = escaped(&self.diff.invocation);
        writeln!(out, "{PREAMBLE}")?;
        writeln!(out, "<title>{file} in SPIR-V</title>")?;
        writeln!(out, "<style>\n{STYLE}</style>")?;
        writeln!(out, "<header><h1>{file}</h1><p>{backend}: <code>{invocation}</code></p>")?;
        writeln!(out, r#"<label><input type="checkbox" id="raw"> Raw ids</label></header>"#)
    }

    fn diagnostic(&self, out: &mut String, diagnostic: &Diagnostic) -> fmt::Result {
        let line = self.document.text().line(diagnostic.span.start);
        let severity = diagnostic.severity.name();
        write!(out, r#"<p class="problem {severity}" data-line="{line}">"#)?;
        write!(out, "<b>{severity} on line {line}</b> {}", escaped(&diagnostic.message))?;
        for note in &diagnostic.notes {
            write!(out, "<br><small>{}</small>", escaped(note))?;
        }
        writeln!(out, "</p>")
    }

    fn section(&self, out: &mut String, section: &Section) -> fmt::Result {
        let open = if matches!(section.kind, SectionKind::Function(_)) { " open" } else { "" };
        let title = escaped(&section.kind.title());
        writeln!(out, "<details{open}><summary>{title}</summary><table>")?;
        for pair in &section.pairs {
            self.pair(out, pair)?;
        }
        writeln!(out, "</table></details>")
    }

    /// For a module that gives no SPIR-V, so that the diagnostics have lines to point at.
    fn ir_alone(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "<table>")?;
        for line in 1..=self.document.text().line_count() {
            self.pair(out, &Pair { line: Some(line), rows: Vec::new(), is_dropped: false })?;
        }
        writeln!(out, "</table>")
    }

    fn pair(&self, out: &mut String, pair: &Pair) -> fmt::Result {
        let number = line_number(pair.line);
        let ir = match pair.line {
            Some(line) => coloured(&self.document.text().line_text(line), highlight_ir),
            None => String::new(),
        };
        write!(out, r#"<tr><th>{number}</th><td><div data-line="{number}">{ir}</div></td><td>"#)?;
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

/// `page.css` has a class for each kind of highlight, under the name of its variant.
fn coloured(line: &str, highlight: fn(&str) -> Vec<(Span, Highlight)>) -> String {
    let mut html = String::new();
    let mut done = 0;
    for (span, class) in highlight(line) {
        html += &escaped(&line[Span::new(done, span.start)]);
        html += &format!(r#"<span class="{class:?}">{}</span>"#, escaped(&line[span]));
        done = span.end;
    }
    html + &escaped(&line[done as usize..])
}

/// Safe between tags and in a quoted attribute.
fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}
