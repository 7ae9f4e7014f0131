//! Finds the places that the cursor can jump to: definitions, problems, functions and text.

use regex::{Regex, RegexBuilder};
use spirv_lens_base::Span;
use spirv_lens_engine::{Entry, Kind};

use super::file::{Direction, File, Ids, Place};
use super::table::Side;

/// A text with no capitals matches in any case.
pub(super) fn pattern_of(text: &str) -> Option<Regex> {
    let has_capitals = text.contains(char::is_uppercase);
    RegexBuilder::new(&regex::escape(text)).case_insensitive(!has_capitals).build().ok()
}

impl File {
    /// Where the chosen name is defined, or else the first name that is defined on another line.
    pub fn definition(&self, ids: Ids) -> Option<Place> {
        if let Some(row) = self.spirv() {
            let definitions = self.diff()?.used_by(row);
            return definitions.get(self.name.unwrap_or(0)).copied().map(Place::Spirv);
        }
        let line = self.line()?;
        if self.name.is_some() {
            return self.line_that_defines(line, self.chosen_name(ids)?).map(Place::Line);
        }
        let names = self.names(ids);
        let mut lines = names.into_iter().filter_map(|name| self.line_that_defines(line, name));
        lines.find(|&other| other != line).map(Place::Line)
    }

    /// `name` is a span of `line`.
    fn line_that_defines(&self, line: u32, name: Span) -> Option<u32> {
        let definition = self.analysis.definition(self.offset_inside(line, name))?;
        Some(self.text().line(definition.start))
    }

    /// The nearest of the sorted `lines` after the cursor, or before it. It wraps round at the ends.
    pub fn next_of(&self, lines: &[u32], direction: Direction) -> Option<Place> {
        let here = self.line().unwrap_or(0);
        let next = match direction {
            Direction::Forward => lines.iter().find(|&&line| line > here).or(lines.first()),
            Direction::Backward => lines.iter().rfind(|&&line| line < here).or(lines.last()),
        };
        next.copied().map(Place::Line)
    }

    pub fn problem_lines(&self) -> Vec<u32> {
        self.all_diagnostics().iter().map(|each| self.text().line(each.span.start)).collect()
    }

    /// The functions that have a body.
    pub fn functions(&self) -> Vec<Entry> {
        let mut entries = self.analysis.outline();
        entries.retain(|entry| entry.kind == Kind::Function && !entry.children.is_empty());
        entries
    }

    /// The cursor's offset, or that of the only function if the cursor is in none.
    pub fn function_offset(&self) -> u32 {
        if self.analysis.function_at(self.offset()).is_none()
            && let [only] = &self.functions()[..]
        {
            return only.name_span.start;
        }
        self.offset()
    }

    pub fn function_lines(&self) -> Vec<u32> {
        self.functions().iter().map(|function| self.text().line(function.name_span.start)).collect()
    }

    /// The next place that has `text`: in the cursor's pane, closed folds included, or else in the
    /// other pane.
    pub fn find(&self, text: &str, direction: Direction, ids: Ids) -> Option<Place> {
        let pattern = pattern_of(text)?;
        let in_file = || self.find_in_file(&pattern, direction);
        let in_spirv = || self.find_in_spirv(&pattern, direction, ids);
        let has_it = |source| pattern.is_match(&self.origins.text(source));
        if let Some(place) = self.find_in_source(direction, has_it) {
            return Some(place);
        }
        match self.side {
            Side::File => in_file().or_else(in_spirv),
            Side::Spirv => in_spirv().or_else(in_file),
        }
    }

    fn find_in_file(&self, pattern: &Regex, direction: Direction) -> Option<Place> {
        let text = self.text().to_string();
        let here = self.text().line_span(self.line_or_first());
        let found = match direction {
            Direction::Forward => {
                pattern.find_at(&text, here.end as usize).or_else(|| pattern.find(&text))
            }
            Direction::Backward => {
                let before = &text[..here.start as usize];
                pattern.find_iter(before).last().or_else(|| pattern.find_iter(&text).last())
            }
        }?;
        Some(Place::Line(self.text().line(found.start() as u32)))
    }

    fn find_in_spirv(&self, pattern: &Regex, direction: Direction, ids: Ids) -> Option<Place> {
        let count = self.diff()?.rows.len();
        let here = self.counterparts().first().copied().unwrap_or(count.saturating_sub(1));
        for distance in 1..=count {
            let row = match direction {
                Direction::Forward => (here + distance) % count,
                Direction::Backward => (here + count - distance) % count,
            };
            if pattern.is_match(self.spirv_text(row, ids)) {
                return Some(Place::Spirv(row));
            }
        }
        None
    }
}
