//! The pane with the source program, which has a cursor of its own.

use spirv_lens_base::Diagnostic;
use spirv_lens_engine::SourceLine;

use super::file::{Direction, File, Place};

impl File {
    pub fn has_source(&self) -> bool {
        !self.origins.files.is_empty()
    }

    /// The source line that the cursor is on, or that its line comes from.
    pub fn source_line(&self) -> Option<SourceLine> {
        self.in_source.or_else(|| self.origins.of(self.line()?))
    }

    /// The line that the source pane is scrolled to.
    pub fn source_in_sight(&self) -> SourceLine {
        let near = self.in_source.or_else(|| self.origins.near(self.line_or_first()));
        near.unwrap_or(SourceLine { file: 0, line: 1 })
    }

    pub fn source_line_count(&self, file: usize) -> u32 {
        let Some(text) = self.origins.files.get(file).and_then(|file| file.text()) else {
            return 1;
        };
        let count = text.line_count();
        // The line break at the end of the file starts no line.
        if count > 1 && text.line_span(count).is_empty() { count - 1 } else { count }
    }

    /// Puts the cursor into the source pane, and the other panes on what the line has become.
    pub fn go_to_source(&mut self, SourceLine { file, line }: SourceLine) {
        let source = SourceLine { file, line: line.clamp(1, self.source_line_count(file)) };
        let lines = self.origins.lines_from(source);
        let is_there = self.line().is_some_and(|line| lines.contains(&line));
        if let Some(&first) = lines.first().filter(|_| !is_there) {
            self.go_to(Place::Line(first));
        }
        self.in_source = Some(source);
    }

    /// The source line that a problem is shown on.
    pub fn source_of_problem(&self, problem: &Diagnostic) -> Option<SourceLine> {
        let document = self.analysis.document();
        let own = self.origins.of(self.text().line(problem.span.start));
        if own.is_some() || document.compilation().is_none() {
            return own;
        }
        Some(SourceLine { file: 0, line: document.shown_line(problem.span.start) })
    }

    pub fn problems_from(&self, source: SourceLine) -> impl Iterator<Item = &Diagnostic> {
        let all = self.all_diagnostics().iter().zip(&self.problem_sources);
        all.filter(move |(_, its)| **its == Some(source)).map(|(problem, _)| problem)
    }

    /// The next line of the source pane that `is_wanted`. It wraps round at the ends.
    pub fn find_in_source(
        &self,
        direction: Direction,
        is_wanted: impl Fn(SourceLine) -> bool,
    ) -> Option<Place> {
        let SourceLine { file, line } = self.in_source?;
        let count = self.source_line_count(file);
        let at_distance = |distance| match direction {
            Direction::Forward => (line - 1 + distance) % count + 1,
            Direction::Backward => (line - 1 + count - distance) % count + 1,
        };
        let mut lines =
            (1..=count).map(|distance| SourceLine { file, line: at_distance(distance) });
        lines.find(|&source| is_wanted(source)).map(Place::Source)
    }
}
