//! A list to choose from.

use std::path::{Path, PathBuf};

use ratatui::text::Line;
use spirv_lens_engine::Options;

use super::file::Place;

pub struct List {
    pub title: String,
    items: Vec<Item>,
    pub filter: String,
    /// The indices of the items that match the filter.
    shown: Vec<usize>,
    /// An index into `shown`.
    pub selected: usize,
}

pub struct Item {
    pub label: Line<'static>,
    pub choice: Choice,
}

/// What happens when an item is chosen.
#[derive(Clone)]
pub enum Choice {
    Place(Place),
    /// Opens a file.
    File(PathBuf),
    /// Compiles again with other options.
    Options(Box<Options>),
    /// Asks for a triple that is not in the list.
    OtherTriple,
    /// Asks for other values for a parameter, with its present ones already typed.
    Input {
        name: String,
        values: String,
    },
    /// Watches the buffer of that name, or none.
    Watch(Option<String>),
}

impl List {
    pub fn new(title: impl Into<String>, items: Vec<Item>) -> Self {
        let shown = (0..items.len()).collect();
        Self { title: title.into(), items, filter: String::new(), shown, selected: 0 }
    }

    /// The labels of the items that match the filter.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &Line<'static>> {
        self.shown.iter().map(|&index| &self.items[index].label)
    }

    pub fn choice(&self) -> Option<Choice> {
        let index = *self.shown.get(self.selected)?;
        Some(self.items[index].choice.clone())
    }

    /// Replaces the label of the item that opens a file.
    pub fn relabel_file(&mut self, path: &Path, label: impl FnOnce(&Line) -> Line<'static>) {
        let is_it = |item: &&mut Item| matches!(&item.choice, Choice::File(its) if its == path);
        if let Some(item) = self.items.iter_mut().find(is_it) {
            item.label = label(&item.label);
        }
    }

    /// Moves the selection down, or up if `by` is negative.
    pub fn step(&mut self, by: isize) {
        let last = self.shown.len().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(by).min(last);
    }

    /// Shows only the items whose labels have this text, in any case. A new filter selects the
    /// first of them.
    pub fn set_filter(&mut self, filter: &str) {
        if filter == self.filter {
            return;
        }
        let wanted = filter.to_lowercase();
        let matches = |item: &Item| item.label.to_string().to_lowercase().contains(&wanted);
        self.shown = (0..self.items.len()).filter(|&index| matches(&self.items[index])).collect();
        self.filter = filter.to_owned();
        self.selected = 0;
    }

    /// The first of [`Self::lines`] in sight, such that the selection is in the middle.
    pub fn top(&self, height: usize) -> usize {
        let top_of_last_page = self.shown.len().saturating_sub(height);
        self.selected.saturating_sub(height / 2).min(top_of_last_page)
    }
}
