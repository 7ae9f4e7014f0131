//! Picks one function out of what llc prints around each pass.

use rustc_hash::FxHashMap;
use spirv_lens_llvm::ItemId;

use super::dump::Dump;
use crate::mir;
use crate::patterns::patterns;
use crate::rewrite::Tagged;

patterns! {
    /// `*** IR Dump After Legalizer (legalizer) ***`, with a `#` before it for machine IR.
    /// `-print-changed`, which is for machine IR only, has no `#` and names the function.
    HEADING = r"(?m)^(?:# |; )?\*\*\* IR Dump (?:After|Before) (.*?) \(([^ ()]+)\) (\*\*\*|on ).*\n";
    /// `!7 = !DILocation(line: 12`: the node and its tag.
    LOCATION = r"(?m)^(![0-9]+) = (?:distinct )?!DILocation\(line: ([0-9]+)";
    /// IR refers to the node of its location. Machine IR has the tag in a comment.
    TAG = r"!dbg (?<node>![0-9]+)|debug-location .*; :(?<tag>[0-9]+)";
    /// The value or the register that a line defines.
    DEFINED = r#"^ +(%(?:"[^"]*"|[-\w$.]+))[^ ]* = "#;
    /// A call by which the backend annotates a value, with that value if it is a local.
    ANNOTATION = r#"@llvm\.spv\.(?:assign|init|unref)\.(?:[^%]*?(%(?:"[^"]*"|[-\w$.]+))[,:])?"#;
    /// Attachments, locations, attribute groups and lists of predecessors.
    NOISE = concat!(
        r",? ![a-zA-Z_.][-a-zA-Z0-9_.]* ![0-9]+",
        r"|,? debug-location ![0-9]+|; :[0-9].*$",
        r"| #[0-9]+",
        r"|  +; preds = .*$",
    );
    /// A metadata node, by its address or its number.
    NODE = r"<0x[0-9a-fA-F]+>|![0-9]+";
}

/// What llc prints before or after one pass.
pub(super) struct Section<'a> {
    pub pass: &'a str,
    pub title: &'a str,
    pub is_machine_ir: bool,
    text: &'a str,
}

pub(super) fn sections(printed: &str) -> impl Iterator<Item = Section<'_>> {
    let texts = HEADING.split(printed).skip(1);
    HEADING.captures_iter(printed).zip(texts).map(|(found, text)| {
        let (heading, [title, pass, end]) = found.extract();
        Section { pass, title, is_machine_ir: heading.starts_with('#') || end != "***", text }
    })
}

/// Recognises one function of a slice by its tags, since a pass may rename it.
pub(super) struct Reader<'a> {
    pub tagged: &'a Tagged,
    pub function: ItemId,
    /// Whether llc was asked for this function only. Then a dump with a single function has this
    /// one, even if it shows no tags.
    pub is_filtered: bool,
}

impl Reader<'_> {
    /// The function in each section that has it.
    pub fn dumps(&self, printed: &str) -> impl Iterator<Item = Dump> {
        sections(printed).filter_map(|section| self.dump(&section))
    }

    fn dump(&self, section: &Section) -> Option<Dump> {
        let tags_by_node = tags_by_node(section.text);
        let source_of =
            |line: &str| self.tagged.instruction_in(self.function, tag_of(line, &tags_by_node)?);
        let functions = if section.is_machine_ir {
            machine_functions(section.text)
        } else {
            ir_functions(section.text)
        };
        let function = match functions.as_slice() {
            [only] if self.is_filtered => only,
            all => all.iter().find(|lines| lines.iter().any(|line| source_of(line).is_some()))?,
        };
        let mut lines: Vec<(String, Option<usize>)> = function
            .iter()
            .filter(|line| is_code(line))
            .map(|line| (without_noise(line), source_of(line)))
            .collect();
        link_annotations(&mut lines);
        Some(Dump {
            pass: section.pass.to_owned(),
            title: section.title.to_owned(),
            is_machine_ir: section.is_machine_ir,
            lines,
        })
    }
}

fn tags_by_node(text: &str) -> FxHashMap<&str, &str> {
    let mut tags = FxHashMap::default();
    for found in LOCATION.captures_iter(text) {
        let (_, [node, tag]) = found.extract();
        tags.insert(node, tag);
    }
    tags
}

fn tag_of(line: &str, tags_by_node: &FxHashMap<&str, &str>) -> Option<u32> {
    let found = TAG.captures(line)?;
    match found.name("node") {
        Some(node) => tags_by_node.get(node.as_str())?.parse().ok(),
        None => found["tag"].parse().ok(),
    }
}

/// The lines of each function, from `define` to `}`.
fn ir_functions(text: &str) -> Vec<Vec<&str>> {
    let mut functions = Vec::new();
    let mut lines = text.lines();
    while let Some(header) = lines.find(|line| line.starts_with("define ")) {
        let mut function = vec![header];
        function.extend(lines.by_ref().take_while(|line| !line.starts_with('}')));
        function.push("}");
        functions.push(function);
    }
    functions
}

/// The lines of each function, from its first block on.
fn machine_functions(text: &str) -> Vec<Vec<&str>> {
    let mut functions = Vec::new();
    let mut lines = text.lines();
    while lines.any(|line| line.starts_with(mir::FUNCTION_START)) {
        let body = lines.by_ref().take_while(|line| !line.starts_with(mir::FUNCTION_END));
        functions.push(body.skip_while(|line| !line.starts_with(mir::BLOCK_START)).collect());
    }
    functions
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with(';') && !line.starts_with("  successors:")
}

/// Drops our tags, and the numbers and addresses that differ between two dumps of the same code.
fn without_noise(line: &str) -> String {
    let line = NOISE.replace_all(line, "");
    NODE.replace_all(&line, "!{…}").trim_end().to_owned()
}

/// A call of `llvm.spv.assign.*` has the tag of the instruction after it, but is about its first
/// operand. So it gets the source of the line that defines that.
fn link_annotations(lines: &mut [(String, Option<usize>)]) {
    let mut sources: FxHashMap<String, Option<usize>> = FxHashMap::default();
    for (text, source) in &*lines {
        if let Some(found) = DEFINED.captures(text) {
            sources.insert(found[1].to_owned(), *source);
        }
    }
    for (text, source) in lines {
        let Some(found) = ANNOTATION.captures(text) else { continue };
        *source = match found.get(1) {
            Some(value) => sources.get(value.as_str()).copied().flatten(),
            None => None,
        };
    }
}
