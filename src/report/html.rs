//! A diff as one page that needs nothing else.

use std::fmt::Write;

use html_escape::encode_quoted_attribute as escaped;
use spirv_lens_base::{Diagnostic, Span, printable};
use spirv_lens_engine::{
    Diff, Document, Highlight, Origin, Pair, SectionKind, highlight_ir, highlight_spirv,
};

pub fn page(file: &str, document: &Document, diff: &Diff) -> String {
    let mut page = Page { document, diff, html: String::new() };
    page.write(file).expect("writing to a string cannot fail");
    page.html
}

struct Page<'a> {
    document: &'a Document,
    diff: &'a Diff,
    html: String,
}

impl Page<'_> {
    fn write(&mut self, file: &str) -> std::fmt::Result {
        let (file, diff) = (text(file), self.diff);
        writeln!(
            self.html,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">"
        )?;
        writeln!(
            self.html,
            "<title>{file} in SPIR-V</title>\n<style>\n{}</style>",
            include_str!("page.css")
        )?;
        writeln!(
            self.html,
            "<header><h1>{file}</h1><p>{}: <code>{}</code></p>",
            text(&diff.backend),
            text(&diff.invocation)
        )?;
        writeln!(
            self.html,
            "<label><input type=\"checkbox\" id=\"raw\"> Raw ids</label></header>\n<main>"
        )?;
        diff.diagnostics.iter().try_for_each(|diagnostic| self.diagnostic(diagnostic))?;
        for section in diff.sections.iter().filter(|section| !section.pairs.is_empty()) {
            let open = if matches!(section.kind, SectionKind::Function(_)) { " open" } else { "" };
            writeln!(
                self.html,
                "<details{open}><summary>{}</summary><table>",
                text(&section.kind.title())
            )?;
            section.pairs.iter().try_for_each(|pair| self.pair(pair))?;
            writeln!(self.html, "</table></details>")?;
        }
        if diff.rows.is_empty() {
            writeln!(self.html, "<table>")?;
            (1..=self.document.text().line_count()).try_for_each(|line| {
                self.pair(&Pair { line: Some(line), rows: Vec::new(), is_dropped: false })
            })?;
            writeln!(self.html, "</table>")?;
        }
        writeln!(
            self.html,
            "</main>\n<footer id=\"uses\">Point at a line to see what it goes with, and click to keep it. ~ marks a link that is inferred.</footer>"
        )?;
        writeln!(self.html, "<script>\n{}</script>\n</html>", include_str!("page.js"))
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> std::fmt::Result {
        let (line, severity) =
            (self.document.text().line(diagnostic.span.start), diagnostic.severity.name());
        write!(
            self.html,
            "<p class=\"problem {severity}\" data-line=\"{line}\"><b>{severity} on line {line}</b> {}",
            text(&diagnostic.message)
        )?;
        diagnostic
            .notes
            .iter()
            .try_for_each(|note| write!(self.html, "<br><small>{}</small>", text(note)))?;
        writeln!(self.html, "</p>")
    }

    fn pair(&mut self, pair: &Pair) -> std::fmt::Result {
        let number = |line: Option<u32>| line.map(|line| line.to_string()).unwrap_or_default();
        let ir = pair.line.map(|line| self.document.text().line_text(line)).unwrap_or_default();
        write!(
            self.html,
            "<tr><th>{0}</th><td><div data-line=\"{0}\">{1}</div></td><td>",
            number(pair.line),
            coloured(&ir, highlight_ir)
        )?;
        for (index, row) in pair.rows.iter().map(|&index| (index, &self.diff.rows[index])) {
            let uses: Vec<String> = self
                .diff
                .used_by(index)
                .into_iter()
                .filter(|&used| self.diff.rows[used].origin == Origin::Module)
                .map(|used| format!("r{used}"))
                .collect();
            let class = if row.origin == Origin::Inferred { " class=\"inferred\"" } else { "" };
            write!(
                self.html,
                "<div id=\"r{index}\"{class} data-line=\"{}\" data-uses=\"{}\">",
                number(row.line),
                uses.join(" ")
            )?;
            write!(
                self.html,
                "<span class=\"named\">{}</span><span class=\"raw\">{}</span></div>",
                coloured(&row.readable, highlight_spirv),
                coloured(&row.text, highlight_spirv)
            )?;
        }
        writeln!(
            self.html,
            "{}</td></tr>",
            if pair.is_dropped { "<i>no instruction</i>" } else { "" }
        )
    }
}

fn text(text: &str) -> String {
    escaped(&printable(text)).into_owned()
}

fn coloured(line: &str, highlight: fn(&str) -> Vec<(Span, Highlight)>) -> String {
    let (mut html, mut at) = (String::new(), 0);
    for (span, class) in highlight(line) {
        html += &format!(
            "{}<span class=\"{class:?}\">{}</span>",
            text(&line[Span::new(at, span.start)]),
            text(&line[span])
        );
        at = span.end;
    }
    html + &text(&line[at as usize..])
}
