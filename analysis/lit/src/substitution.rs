//! The substitutions that a test makes for itself, with `DEFINE` and `REDEFINE`.

use crate::word::Word;

/// Each definition can double a line's length, so this is reached in a few of them.
const LONGEST_LINE: usize = 1 << 16;

/// In the order of their definitions.
#[derive(Default)]
pub(crate) struct Substitutions(Vec<Substitution>);

struct Substitution {
    /// As in `%{flags}`.
    name: String,
    value: Word,
}

impl Substitutions {
    /// `definition` is as in `%{name} = value`. A name that is defined again keeps its place.
    pub fn define(&mut self, definition: &Word) {
        let Some((name, _)) = definition.text().split_once('=') else { return };
        let value = definition.after(name.len() + 1).trimmed();
        let name = name.trim();
        if !name.starts_with("%{") || !name.ends_with('}') {
            return;
        }
        match self.0.iter_mut().find(|each| each.name == name) {
            Some(earlier) => earlier.value = value,
            None => self.0.push(Substitution { name: name.to_owned(), value }),
        }
    }

    /// The newest is filled in first, so its value can use the older ones. One that would make the
    /// line too long is left as it is.
    pub fn apply(&self, mut line: Word) -> Word {
        for Substitution { name, value } in self.0.iter().rev() {
            let uses: Vec<usize> = line.text().match_indices(name).map(|(at, _)| at).collect();
            let length = line.text().len() + uses.len() * value.text().len();
            if uses.is_empty() || length > LONGEST_LINE {
                continue;
            }
            let mut filled = Word::default();
            let mut copied = 0;
            for at in uses {
                filled.push_part(&line, copied..at);
                filled.push(value);
                copied = at + name.len();
            }
            filled.push(&line.after(copied));
            line = filled;
        }
        line
    }
}
