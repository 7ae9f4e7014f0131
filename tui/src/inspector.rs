//! What there is to say of the row under the cursor.

use ratatui::text::Line;
use spirv_lens_base::Diagnostic;
use spirv_lens_engine::{Hover, highlight_spirv};

use crate::file::File;
use crate::table::{Mark, Side};
use crate::theme::{self, BOLD, DIM, GOOD, prose, span};

const MOST_LINES: usize = 40;

pub fn describe(file: &File, raw_ids: bool) -> Vec<Line<'static>> {
    let problems = file.line().map_or(&[][..], |line| file.diagnostics_on(line));
    let mut lines: Vec<Line> = problems.iter().take(MOST_LINES).flat_map(problem).collect();
    match (file.row().fold, file.spirv()) {
        (Some(_), _) => lines.push(prose("These instructions stand outside your functions. Enter shows or hides them, and h goes to the first line that needs one.")),
        (_, Some(row)) => lines.extend(of_spirv(file, row)),
        // Hover would wait for the built-in tier.
        _ if file.diagnostics.is_some() => lines.extend(of_source(file, raw_ids)),
        _ => {}
    }
    let own = file.counterparts();
    let unseen = own
        .iter()
        .copied()
        .filter(|&row| file.side == Side::Source && file.table.fold_with(row).is_some());
    for (label, rows) in [("needs ", unseen.collect()), ("uses  ", file.used_by(&own))] {
        let row = |row: usize| {
            [span(label, DIM)]
                .into_iter()
                .chain(theme::code(file.spirv_text(row, raw_ids), highlight_spirv, |_, _| false))
                .collect::<Line>()
        };
        lines.extend(rows.into_iter().take(MOST_LINES).map(row));
    }
    lines
}

fn problem(diagnostic: &Diagnostic) -> Vec<Line<'static>> {
    let labelled = |label: &str, style, text: &str| {
        [span(label, style)].into_iter().chain(prose(text)).collect::<Line>()
    };
    let label = format!("{}[{}] ", diagnostic.severity.name(), diagnostic.code);
    let head = labelled(
        &label,
        theme::of_severity(diagnostic.severity).1.patch(BOLD),
        &diagnostic.message,
    );
    let notes = diagnostic.notes.iter().map(|note| labelled("note: ", DIM, note));
    [head]
        .into_iter()
        .chain(diagnostic.fixes.iter().map(|fix| labelled("fix: ", GOOD, &fix.title)))
        .chain(notes)
        .collect()
}

fn of_source(file: &File, raw_ids: bool) -> Vec<Line<'static>> {
    let Some(line) = file.line() else { return Vec::new() };
    let (start, text, names) =
        (file.text().line_span(line).start, file.source_text(line), file.names(raw_ids));
    let words = file.highlighter(Side::Source)(theme::visible(&text));
    let of_class =
        |wanted| words.iter().filter(move |(_, class)| *class == wanted).map(|(word, _)| word);
    let hover = |word: &spirv_lens_base::Span| file.analysis.hover(start + word.start + 1);
    // What the line defines, or else the first thing that it names and that there is something to
    // say of.
    let named = file.name.and_then(|name| names.get(name)).map_or_else(
        || {
            names
                .iter()
                .filter_map(hover)
                .find(|each| !each.facts.is_empty() || !text.contains(", ") || text.contains(" = "))
        },
        hover,
    );
    let others = of_class(spirv_lens_engine::Highlight::Enumerant)
        .take(1)
        .chain(of_class(spirv_lens_engine::Highlight::Opcode).take(1))
        .filter(|_| file.name.is_none());
    let signature = |each: &Hover| {
        each.signature
            .lines()
            .map(|line| {
                Line::from(theme::code(line, file.highlighter(Side::Source), |_, _| false))
                    .style(BOLD)
            })
            .collect::<Vec<_>>()
    };
    let mut facts: Vec<String> =
        named.iter().cloned().chain(others.filter_map(hover)).flat_map(|each| each.facts).collect();
    facts.extend((file.row().mark == Mark::Dropped).then(|| {
        format!(
            "No instruction is for this line: {}.",
            if file.is_partial() {
                "it is left out with a fault, or the backend has dropped it"
            } else {
                "the backend has dropped it, or folded it into another"
            }
        )
    }));
    let mut seen = std::collections::HashSet::new();
    named
        .iter()
        .flat_map(signature)
        .chain(facts.iter().filter(|fact| seen.insert(*fact)).map(|fact| prose(fact)))
        .collect()
}

fn of_spirv(file: &File, row: usize) -> Vec<Line<'static>> {
    let Some(compiled) = &file.compiled else { return Vec::new() };
    let mut lines = Vec::new();
    if let Some(rows) = compiled.needed_by.get(&row) {
        let mut needs: Vec<(Option<u32>, usize)> =
            rows.iter().take(MOST_LINES).map(|&row| (compiled.diff.rows[row].line, row)).collect();
        needs.sort_unstable();
        needs.dedup_by_key(|need| need.0);
        let need = |(line, row): (Option<u32>, usize)| match line {
            Some(line) => {
                prose(&format!("Line {line} needs it: `{}`", file.source_text(line).trim()))
            }
            None => prose(&format!("`{}` needs it.", compiled.diff.rows[row].readable)),
        };
        lines.extend(needs.into_iter().map(need).chain(
            rows.is_empty().then(|| prose("No instruction asks for it: it comes with the target.")),
        ));
    }
    if let Some(hover) = compiled.diff.opcode_hover(row) {
        lines.extend(
            [Line::from(span(&hover.signature, BOLD))]
                .into_iter()
                .chain(hover.facts.iter().map(|fact| prose(fact))),
        );
    }
    let origin = match (file.row().mark, file.line()) {
        (Mark::Inserted, Some(line)) => {
            Some(format!("The backend has inserted it, most likely for line {line}."))
        }
        (Mark::Inferred, Some(line)) => Some(format!(
            "The backend gives it no line. Line {line} is inferred from its neighbours."
        )),
        (Mark::Expanded, Some(line)) => {
            Some(format!("It is one of several instructions for line {line}."))
        }
        (_, Some(line))
            if file.table.fold_with(row).is_some() && !compiled.needed_by.contains_key(&row) =>
        {
            Some(format!(
                "Line {line} is the first to need it: `{}`",
                file.source_text(line).trim()
            ))
        }
        _ => None,
    };
    lines.into_iter().chain(origin.as_deref().map(prose)).collect()
}
