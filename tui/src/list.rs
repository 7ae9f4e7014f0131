//! A list to choose from.

use std::path::PathBuf;

use ratatui::text::Line;
use spirv_lens_engine::Options;

pub struct List {
    pub title: &'static str,
    entries: Vec<(Line<'static>, Choice)>,
    pub filter: String,
    /// The entries that the filter lets through.
    shown: Vec<usize>,
    /// Into `shown`.
    pub selected: usize,
}

#[derive(Clone)]
pub enum Choice {
    Line(u32),
    File(PathBuf),
    Options(Box<Options>),
    /// A triple that is not in the list.
    OtherTriple,
}

impl List {
    pub fn new(title: &'static str, entries: Vec<(Line<'static>, Choice)>) -> Self {
        Self {
            title,
            shown: (0..entries.len()).collect(),
            entries,
            filter: String::new(),
            selected: 0,
        }
    }

    pub fn lines(&self) -> impl ExactSizeIterator<Item = &Line<'static>> {
        self.shown.iter().map(|&index| &self.entries[index].0)
    }

    pub fn choice(&self) -> Option<Choice> {
        self.shown.get(self.selected).map(|&index| self.entries[index].1.clone())
    }

    pub fn step(&mut self, by: isize) {
        self.selected =
            self.selected.saturating_add_signed(by).min(self.shown.len().saturating_sub(1));
    }

    pub fn set_filter(&mut self, filter: &str) {
        let wanted = filter.to_lowercase();
        self.shown = (0..self.entries.len())
            .filter(|&index| self.entries[index].0.to_string().to_lowercase().contains(&wanted))
            .collect();
        (self.filter, self.selected) = (filter.to_owned(), 0);
    }

    /// The first of [`Self::lines`] in sight.
    pub fn top(&self, height: usize) -> usize {
        self.selected.saturating_sub(height / 2).min(self.shown.len().saturating_sub(height))
    }
}
