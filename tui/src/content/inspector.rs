//! What there is to say of the row under the cursor.

use std::collections::HashSet;

use ratatui::text::Line;
use spirv_lens_base::{Diagnostic, counted};
use spirv_lens_engine::{Highlight, Hover, SourceLine, highlight_spirv};

use crate::jobs::Compiled;
use crate::model::{File, Ids, Mark, Side};
use crate::text::{code, labelled, prose, span, visible};
use crate::theme::{self, BOLD, DIM, GOOD};

/// The most entries in any one list, such as the problems of a line.
const MOST_ENTRIES: usize = 40;

const ABOUT_FOLDS: &str = "These instructions stand outside your functions. Enter shows or hides \
                           them, and h goes to the first line that needs one.";

/// The line's problems, then the facts about the row, then the instructions that it depends on.
pub fn describe(file: &File, ids: Ids) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut problems = file.diagnostics_at_cursor();
    problems.sort_by_key(|problem| problem.severity);
    for diagnostic in problems.into_iter().take(MOST_ENTRIES) {
        lines.extend(describe_problem(diagnostic));
    }
    if let Some(source) = file.in_source {
        lines.push(describe_source(file, source));
        return lines;
    }
    lines.extend(describe_runs(file));
    // Before the built-in tier has run, a hover would wait for it.
    let can_hover = file.is_checked();
    if file.row().fold.is_some() {
        lines.push(prose(ABOUT_FOLDS));
    } else if file.is_on_debug_fold() {
        lines.push(prose("Enter or `M` shows the debug info, and `M` folds it away again."));
    } else if let Some(row) = file.spirv() {
        lines.extend(describe_spirv(file, row));
    } else if can_hover && let Some(line) = file.line() {
        lines.extend(describe_line(file, line, ids));
    }
    lines.extend(describe_dependencies(file, ids));
    lines
}

fn describe_problem(diagnostic: &Diagnostic) -> Vec<Line<'static>> {
    let label = format!("{}[{}] ", diagnostic.severity.name(), diagnostic.code);
    let style = theme::severity_style(diagnostic.severity).patch(BOLD);
    let mut lines = vec![labelled(&label, style, prose(&diagnostic.message))];
    for fix in &diagnostic.fixes {
        lines.push(labelled("fix: ", GOOD, prose(&fix.title)));
    }
    for note in &diagnostic.notes {
        lines.push(labelled("note: ", DIM, prose(note)));
    }
    lines
}

fn describe_source(file: &File, source: SourceLine) -> Line<'static> {
    let (line, count) = (source.line, file.origins.lines_from(source).len());
    if count == 0 {
        return prose(&format!(
            "No code is for line {line}: it needs none, or the optimiser has removed or moved it."
        ));
    }
    let mut became =
        format!("{} of {}", counted(count, "line"), if file.is_ir() { "IR" } else { "SPIR-V" });
    if file.compiled.is_some() {
        became += &format!(" and {}", counted(file.counterparts().len(), "SPIR-V instruction"));
    }
    prose(&format!("Line {line} has become {became}, marked ▶. `l` goes to the first."))
}

/// On the line that starts a function, what running it beside its SPIR-V has shown.
fn describe_runs(file: &File) -> Option<Line<'static>> {
    if file.side != Side::File {
        return None;
    }
    let line = file.text().line_span(file.line()?);
    let verdicts = file.analysis.known_verdicts();
    let verdict = verdicts.iter().find(|verdict| line.touches(verdict.span.start))?;
    Some(prose(&verdict.describe()))
}

/// The instructions outside the functions that the cursor's line needs, and those that its
/// instructions use.
fn describe_dependencies(file: &File, ids: Ids) -> Vec<Line<'static>> {
    let show = |label, row| labelled(label, DIM, code(file.spirv_text(row, ids), highlight_spirv));
    let counterparts = file.counterparts();
    let mut lines = Vec::new();
    let is_a_check = |compiled: &Compiled| {
        file.line().is_some_and(|line| compiled.matched_by.contains_key(&line))
    };
    if file.side == Side::File && file.compiled.as_deref().is_some_and(is_a_check) {
        lines.extend(counterparts.iter().take(MOST_ENTRIES).map(|&row| show("matches ", row)));
    } else if file.side == Side::File {
        let in_folds = counterparts.iter().filter(|&&row| file.table.fold_with(row).is_some());
        for &row in in_folds.take(MOST_ENTRIES) {
            lines.push(show("needs ", row));
        }
    }
    for row in file.used_by(&counterparts).into_iter().take(MOST_ENTRIES) {
        lines.push(show("uses  ", row));
    }
    lines
}

fn describe_line(file: &File, line: u32, ids: Ids) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut facts = Vec::new();
    if let Some(subject) = hover_on_subject(file, line, ids) {
        for text in subject.signature.lines() {
            lines.push(code(text, file.highlighter(Side::File)).style(BOLD));
        }
        facts = subject.facts;
    }
    // A user who has chosen a name wants to hear of that name only.
    if file.name.is_none() {
        for class in [Highlight::Enumerant, Highlight::Opcode] {
            if let Some(hover) = hover_on_first(file, line, class) {
                facts.extend(hover.facts);
            }
        }
    }
    if file.row().mark == Mark::Dropped {
        facts.push(why_dropped(file));
    }

    let mut seen = HashSet::new();
    for fact in &facts {
        if seen.insert(fact) {
            lines.push(prose(fact));
        }
    }
    lines
}

/// The hover of the chosen name. Without one, that of the name which the line is about, or else of
/// the first name that there are facts about: in `store i32 %x, ptr %p` that may be `%p`.
fn hover_on_subject(file: &File, line: u32, ids: Ids) -> Option<Hover> {
    let hover_on = |name| file.analysis.hover(file.offset_inside(line, name));
    if let Some(name) = file.chosen_name(ids) {
        return hover_on(name);
    }
    let names = file.names(ids);
    let first = file.offset_inside(line, *names.first()?);
    let is_defined_here = file.analysis.definition(first).is_some_and(|name| name.touches(first));
    let is_about_first = is_defined_here || names.len() == 1;
    let mut hovers = names.into_iter().filter_map(hover_on);
    if is_about_first {
        return hovers.next();
    }
    hovers.find(|hover| !hover.facts.is_empty())
}

/// The hover of the line's first word of that class.
fn hover_on_first(file: &File, line: u32, wanted: Highlight) -> Option<Hover> {
    let words = file.highlighter(Side::File)(visible(&file.line_text(line)));
    let (word, _) = words.into_iter().find(|&(_, class)| class == wanted)?;
    file.analysis.hover(file.offset_inside(line, word))
}

fn why_dropped(file: &File) -> String {
    let reason = if file.is_partial() {
        "it is left out with a fault, or the backend has dropped it"
    } else {
        "the backend has dropped it, or folded it into another"
    };
    format!("No instruction is for this line: {reason}.")
}

fn describe_spirv(file: &File, row: usize) -> Vec<Line<'static>> {
    let Some(compiled) = &file.compiled else { return Vec::new() };
    let mut lines = Vec::new();
    if let Some(users) = compiled.needed_by.get(&row) {
        lines = describe_users(file, compiled, users);
    }
    if let Some(hover) = compiled.diff.opcode_hover(row) {
        lines.push(span(&hover.signature, BOLD).into());
        lines.extend(hover.facts.iter().map(|fact| prose(fact)));
    }
    if let Some(origin) = origin_of(file, compiled, row) {
        lines.push(prose(&origin));
    }
    for &line in compiled.diff.rows[row].checks.iter().take(MOST_ENTRIES) {
        lines.push(prose(&format!("Line {line} checks it: `{}`", file.line_text(line).trim())));
    }
    lines
}

/// Says which lines need a capability or an extension. `users` are the rows that do.
fn describe_users(file: &File, compiled: &Compiled, users: &[usize]) -> Vec<Line<'static>> {
    if users.is_empty() {
        return vec![prose("No instruction asks for it: it comes with the target.")];
    }
    let mut users: Vec<_> =
        users.iter().take(MOST_ENTRIES).map(|&row| &compiled.diff.rows[row]).collect();
    users.sort_by_key(|user| user.line);
    users.dedup_by_key(|user| user.line);

    let mut lines = Vec::new();
    for user in users {
        let sentence = match user.line {
            Some(line) => format!("Line {line} needs it: `{}`", file.line_text(line).trim()),
            None => format!("`{}` needs it.", user.readable),
        };
        lines.push(prose(&sentence));
    }
    lines
}

/// How the instruction under the cursor is related to its line, where that is not obvious.
fn origin_of(file: &File, compiled: &Compiled, row: usize) -> Option<String> {
    let line = file.line()?;
    let is_in_fold = file.table.fold_with(row).is_some();
    let has_list_of_users = compiled.needed_by.contains_key(&row);
    Some(match file.row().mark {
        Mark::Inserted => format!("The backend has inserted it, most likely for line {line}."),
        Mark::Inferred => {
            format!("The backend gives it no line. Line {line} is inferred from its neighbours.")
        }
        Mark::Expanded => format!("It is one of several instructions for line {line}."),
        _ if is_in_fold && !has_list_of_users => {
            format!("Line {line} is the first to need it: `{}`", file.line_text(line).trim())
        }
        _ => return None,
    })
}
