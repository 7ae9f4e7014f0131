//! One command of a RUN line, and its flags.

use spirv_lens_base::Span;

use crate::word::Word;

/// A command on a RUN line that runs some tool.
#[derive(Debug)]
pub struct Invocation<'a> {
    pub program: Word<'a>,
    pub arguments: Vec<Word<'a>>,
}

impl<'a> Invocation<'a> {
    /// Whether it reads the part of a `split-file` test that has this name.
    pub fn mentions(&self, part: &str) -> bool {
        let path_end = format!("/{part}");
        self.arguments.iter().any(|word| word.text.ends_with(&path_end))
    }

    /// Each value of `-name=value` or `-name value`, with one dash or two.
    pub fn values(&self, name: &str) -> Vec<Word<'a>> {
        let mut values = Vec::new();
        for (index, word) in self.arguments.iter().enumerate() {
            if !word.text.starts_with('-') {
                continue;
            }
            let Some(rest) = word.text.trim_start_matches('-').strip_prefix(name) else { continue };
            if rest.is_empty() {
                values.extend(self.arguments.get(index + 1));
            } else if let Some(text) = rest.strip_prefix('=') {
                let span = Span::new(word.span.end - text.len() as u32, word.span.end);
                values.push(Word { text, span }.unquoted());
            }
        }
        values
    }

    /// The last of the flag's [`Self::values`], which is the one that the tool takes.
    pub fn value(&self, name: &str) -> Option<Word<'a>> {
        self.values(name).pop()
    }
}
