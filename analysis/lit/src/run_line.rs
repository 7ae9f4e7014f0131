//! Finds the commands that a file's RUN lines give to each tool.

use spirv_lens_base::Span;

use crate::invocation::Invocation;
use crate::word::{LINE_END, Word, words};

/// All RUN lines of a file.
pub struct RunLines<'a> {
    words: Vec<Word<'a>>,
}

/// Which of several commands for one tool counts. With nothing said, the first.
#[derive(Clone, Copy, Default)]
pub struct Pick<'a> {
    /// From 1.
    pub number: Option<usize>,
    /// The name of the part of a `split-file` test.
    pub part: Option<&'a str>,
}

impl<'a> RunLines<'a> {
    /// `pieces` are parts of the file, each with the offset where it starts.
    pub fn new(pieces: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let mut all = Vec::new();
        for (start, text) in pieces {
            for word in words(text) {
                all.push(Word { span: word.span.shifted(start), ..word });
            }
        }
        Self { words: all }
    }

    /// Each command that runs the tool.
    pub fn invocations(&self, tool: &str) -> impl Iterator<Item = Invocation<'a>> {
        (0..self.words.len())
            .filter(move |&index| names_tool(self.words[index].text, tool))
            .map(|index| self.invocation_at(index))
    }

    fn invocation_at(&self, index: usize) -> Invocation<'a> {
        let after = self.words[index + 1..].iter().copied();
        let arguments = after.take_while(|word| !ends_command(word)).collect();
        Invocation { program: self.words[index], arguments }
    }

    pub fn picked(&self, tool: &str, pick: Pick) -> Option<Invocation<'a>> {
        if let Some(number) = pick.number {
            return self.invocations(tool).nth(number.checked_sub(1)?);
        }
        if let Some(part) = pick.part
            && let Some(reader) = self.invocations(tool).find(|each| each.mentions(part))
        {
            return Some(reader);
        }
        self.invocations(tool).next()
    }

    /// The spirv-val that checks what `producer` writes: the next one, or else the first.
    pub fn validator_after(&self, producer: Option<&Invocation>) -> Option<Invocation<'a>> {
        let after = producer.map_or(Span::default(), |producer| producer.program.span);
        let next = self.invocations("spirv-val").find(|each| after < each.program.span);
        next.or_else(|| self.invocations("spirv-val").next())
    }
}

fn ends_command(word: &Word) -> bool {
    matches!(word.text, LINE_END | "|" | "||" | "&&" | ";" | "%}")
}

/// `llc`, `llc-22`, `%llc_dwarf` and `/opt/llvm/bin/llc` all name llc.
fn names_tool(word: &str, tool: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word).trim_start_matches('%');
    let Some(suffix) = name.strip_prefix(tool) else { return false };
    if let Some(version) = suffix.strip_prefix('-') {
        return version.parse::<u32>().is_ok();
    }
    let is_substitution = word.starts_with('%') && suffix.starts_with('_');
    suffix.is_empty() || is_substitution
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(text: &str, tool: &str) -> Vec<String> {
        let run_lines = RunLines::new([(0, text)].into_iter());
        let texts = |each: Invocation| {
            each.arguments.iter().map(|word| word.text.to_owned()).collect::<Vec<_>>().join(" ")
        };
        run_lines.invocations(tool).map(texts).collect()
    }

    #[test]
    fn a_command_ends_at_a_pipe_and_goes_on_after_a_backslash() {
        let text = "; RUN: llc-22 -O2 \\\n; RUN: '%s' | FileCheck %s\n; RUN: %llc_dwarf -O1\n";
        assert_eq!(arguments(text, "llc"), ["-O2 %s", "-O1"]);
    }

    #[test]
    fn only_a_comment_that_starts_with_the_marker_counts() {
        assert_eq!(arguments("; no RUN: llc -O2\n; RUN: llcx -O1\n", "llc"), [""; 0]);
    }

    #[test]
    fn a_value_has_its_place_in_the_file() {
        let text = "; RUN: llc -mtriple spirv32 --mtriple=\"spirv64\"";
        let run_lines = RunLines::new([(0, text)].into_iter());
        let values = run_lines.picked("llc", Pick::default()).unwrap().values("mtriple");
        let written: Vec<&str> = values.iter().map(|value| &text[value.span]).collect();
        assert_eq!(written, ["spirv32", "spirv64"]);
    }
}
