//! Turns an output into directives for FileCheck, as LLVM's SPIR-V tests have them.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_spirv::Op;

use super::listing::{END, END_AFTER_SPACE, Listed, Listing};
use crate::document::common_lines;
use crate::views::Diff;

/// What one instruction has to look like.
#[derive(Clone)]
pub(super) struct Pattern {
    words: Vec<Word>,
    /// It is outside the functions, where the order is free.
    is_global: bool,
    /// It comes directly after the pattern before it.
    is_next: bool,
    /// What a declaration ends with. Without it, the constant 1 would match the constant 16.
    end: &'static str,
    /// For the first of a function, the line of its `define`.
    function: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Word {
    Literal(String),
    /// The name of its capture.
    Id(String),
}

/// Directives that belong in one place.
pub(super) struct Block {
    /// The line of the `define` that it goes above. `None` for the first block.
    pub function: Option<u32>,
    pub lines: Vec<String>,
}

/// `listing` is the output of `diff`. Names and source lines, which change no behaviour, are left out.
pub(super) fn of_output(listing: &Listing, diff: &Diff) -> Vec<Pattern> {
    let names = capture_names(listing, diff);
    let mut patterns = Vec::new();
    let (mut is_global, mut is_next) = (true, false);
    for (row, listed) in listing.instructions.iter().enumerate() {
        let op = diff.instruction(row).and_then(|instruction| instruction.op());
        if op.is_some_and(Op::is_debug) {
            is_next = false;
            continue;
        }
        let starts_function = op == Some(Op::Function);
        is_global &= !starts_function;
        let follows_directly = row > 0 && listing.instructions[row - 1].line + 1 == listed.line;
        patterns.push(Pattern {
            words: words_of(listed, &names),
            is_global,
            is_next: is_next && follows_directly && !starts_function,
            end: if listed.ends_in_space { END_AFTER_SPACE } else { END },
            function: diff.rows[row].line.filter(|_| starts_function),
        });
        is_next = true;
    }
    patterns
}

/// For each id, the name that the IR has for it, or else that of its opcode.
fn capture_names<'a>(listing: &Listing<'a>, diff: &Diff) -> FxHashMap<&'a str, String> {
    let mut names = FxHashMap::default();
    let mut taken = FxHashSet::default();
    let mut last_numbers: FxHashMap<String, u32> = FxHashMap::default();
    for (listed, row) in listing.instructions.iter().zip(&diff.rows) {
        let Some(id) = listed.result else { continue };
        let readable = row.readable.split(' ').next().unwrap_or_default();
        let plain = readable.replace(|each: char| !each.is_ascii_alphanumeric(), "_");
        let mut stem = plain.trim_matches('_').to_owned();
        if !stem.starts_with(char::is_alphabetic) {
            stem = listed.opcode.trim_start_matches("Op").to_owned();
        }
        let mut name = stem.clone();
        while !taken.insert(name.clone()) {
            let number = last_numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        names.insert(id, name);
    }
    names
}

fn words_of(listed: &Listed, names: &FxHashMap<&str, String>) -> Vec<Word> {
    let result = listed.result.into_iter().flat_map(|id| [id, "="]);
    let written = result.chain([listed.opcode]).chain(listed.operands.iter().copied());
    let word = |text: &str| match names.get(text) {
        Some(name) => Word::Id(name.clone()),
        None => Word::Literal(literal(text)),
    };
    written.map(word).collect()
}

/// A string that FileCheck or lit could take for something of theirs matches any string.
fn literal(text: &str) -> String {
    let is_harmless =
        |each: char| each.is_ascii_alphanumeric() || "\"_.$+-,*<>()|= ".contains(each);
    if text.chars().all(is_harmless) && !text.contains("END.") {
        text.to_owned()
    } else if text.starts_with('"') {
        "\"{{.*}}\"".to_owned()
    } else {
        "{{[^ ]+}}".to_owned()
    }
}

/// The patterns that two outputs share.
pub(super) fn common(first: &[Pattern], second: &[Pattern]) -> Vec<Pattern> {
    let keys = |patterns: &[Pattern]| -> Vec<String> {
        patterns.iter().map(|pattern| format!("{:?}", pattern.words)).collect()
    };
    let mut shared = Vec::new();
    let mut expected = (0, 0);
    for (in_first, in_second) in common_lines(&keys(first), &keys(second)) {
        let is_next = (in_first, in_second) == expected
            && first[in_first].is_next
            && second[in_second].is_next;
        shared.push(Pattern { is_next, ..first[in_first].clone() });
        expected = (in_first + 1, in_second + 1);
    }
    shared
}

/// A function that the backend has moved or written itself stays with the block before it, since
/// FileCheck wants them in the order of the output.
pub(super) fn blocks(patterns: &[Pattern], prefix: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut block = Block { function: None, lines: Vec::new() };
    let mut defined = FxHashSet::default();
    for pattern in patterns {
        if pattern.function > block.function {
            blocks.push(std::mem::replace(
                &mut block,
                Block { function: pattern.function, lines: Vec::new() },
            ));
        }
        let text = spelt(&pattern.words, &mut defined);
        block.lines.push(match (pattern.is_global, pattern.is_next) {
            (true, _) => format!("; {prefix}-DAG: {text}{}", pattern.end),
            (false, true) => format!("; {prefix}-NEXT: {text}"),
            (false, false) => format!("; {prefix}: {text}"),
        });
    }
    blocks.push(block);
    blocks
}

/// The first mention of an id defines its capture. FileCheck allows no use on that same line.
fn spelt<'a>(words: &'a [Word], defined: &mut FxHashSet<&'a str>) -> String {
    let mut defined_here = Vec::new();
    let mut spelt = Vec::new();
    for word in words {
        spelt.push(match word {
            Word::Literal(text) => text.clone(),
            Word::Id(name) if defined_here.contains(&name) => "%[[#]]".to_owned(),
            Word::Id(name) if defined.insert(name) => {
                defined_here.push(name);
                format!("%[[#{name}:]]")
            }
            Word::Id(name) => format!("%[[#{name}]]"),
        });
    }
    spelt.join(" ")
}
