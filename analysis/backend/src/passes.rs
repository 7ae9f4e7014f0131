//! A function after each pass that changes it, read from the dumps of a tagged slice.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use spirv_lens_llvm::{ItemId, Module, Name, TokenKind, tokenize};

use crate::compiler::BINARY;
use crate::message::ToolMessage;
use crate::process::Ending;
use crate::rewrite::Tagged;
use crate::slice::surroundings;
use crate::{Backend, Error};

#[derive(Debug, Default)]
pub struct Dumps {
    /// The first is the function as the backend reads it.
    pub dumps: Vec<Dump>,
    pub stop: Option<Stop>,
}

#[derive(Debug)]
pub struct Dump {
    /// As `-print-after` takes it.
    pub pass: String,
    pub title: String,
    pub is_machine_ir: bool,
    /// Free of tags, each with the index of the function's instruction that it is for.
    pub lines: Vec<(String, Option<usize>)>,
}

impl Dump {
    /// The value or the register that a line of a dump defines, without its `%`: `sum` for
    /// `%sum = add …`, and `9` for the machine IR `%9:iid(s32) = G_ADD …`. An unnamed value of IR
    /// does not count, because each dump numbers those afresh.
    #[doc(hidden)]
    pub fn defined_by(line: &str, is_machine_ir: bool) -> Option<&str> {
        let (result, _) = line.trim_start().strip_prefix('%')?.split_once(" = ")?;
        if is_machine_ir {
            return result.split(':').next();
        }
        let is_unnamed = result.parse::<u32>().is_ok();
        if is_unnamed { None } else { Some(result) }
    }

    /// The functions that a line of IR calls, and any other globals that it names, without `@`.
    #[doc(hidden)]
    pub fn globals_in(line: &str) -> impl Iterator<Item = &str> {
        let globals = tokenize(line).filter(|token| token.kind == TokenKind::Global);
        globals.map(|token| &line[token.span][1..])
    }
}

/// Why the passes do not go on.
#[derive(Debug)]
pub struct Stop {
    /// As `-print-after` takes it. Empty if that is not known.
    pub pass: String,
    /// `None` if it fails before the first pass.
    pub title: Option<String>,
    pub message: String,
}

const FIRST_PASS: &str = "-print-before=pre-isel-intrinsic-lowering";

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:# |; )?\*\*\* IR Dump (?:After|Before) (.*) \(([^ ()]+)\) \*\*\*.*\n")
        .expect("valid pattern")
});

impl Backend {
    pub fn dumps(&self, module: &Module, function: ItemId) -> Result<Dumps, Error> {
        if !self.has_passes() {
            return Err(Error::Options(format!(
                "{} has no passes to show; choose an llc or a clang",
                self.compiler
            )));
        }
        let kept = surroundings(module, function);
        let dumps = self.dumps_among(module, &kept)?;
        if dumps.stop.is_none() || kept.len() == 1 {
            return Ok(dumps);
        }
        // It may be a neighbour that fails.
        let alone = self.dumps_among(module, &[function])?;
        Ok(if alone.stop.is_none() || alone.dumps.len() > dumps.dumps.len() {
            alone
        } else {
            dumps
        })
    }

    fn dumps_among(&self, module: &Module, functions: &[ItemId]) -> Result<Dumps, Error> {
        let tagged = Tagged::for_dumps(module, functions);
        // The flag takes a list with commas, so not every name can be given to it.
        let name = module[functions[0]]
            .name()
            .and_then(Name::as_text)
            .filter(|name| !name.contains([',', '\0']));
        let filter = name.map(|name| format!("-filter-print-funcs={name}"));
        // Only a dump of the whole module says which line each `!dbg` stands for.
        let flags: Vec<&str> = [BINARY, FIRST_PASS, "-print-after-all", "-print-module-scope"]
            .into_iter()
            .chain(filter.as_deref())
            .collect();
        let run = self.run_compiler(&tagged.text, &flags)?;
        let source = |tag: u32| {
            tagged
                .instruction(tag)
                .filter(|&(item, _)| item == functions[0])
                .map(|(_, index)| index)
        };
        let mut dumps: Vec<Dump> = Vec::new();
        let mut read = |printed: &str, is_only_for_tags: bool| {
            for (heading, text) in
                HEADING.captures_iter(printed).zip(HEADING.split(printed).skip(1))
            {
                let is_machine_ir = heading[0].starts_with('#');
                let Some(lines) = read_function(text, is_machine_ir, name.is_some(), source) else {
                    continue;
                };
                match dumps.last_mut().filter(|last| {
                    last.lines.iter().map(|line| &line.0).eq(lines.iter().map(|line| &line.0))
                }) {
                    // A module pass prints no tags, and the next pass that changes nothing does.
                    Some(same) => same
                        .lines
                        .iter_mut()
                        .zip(lines)
                        .for_each(|(old, new)| old.1 = old.1.or(new.1)),
                    None if is_only_for_tags => {}
                    None => dumps.push(Dump {
                        pass: heading[2].to_owned(),
                        title: heading[1].to_owned(),
                        is_machine_ir,
                        lines,
                    }),
                }
            }
        };
        read(&run.stderr, false);
        let mut stop = None;
        if run.ending != Ending::Exited(0) {
            // Only a crash names its pass. For other failures it is the last one that was about to
            // run.
            let failure = ToolMessage::of_compiler(self.compiler.program, &run);
            let again = self.run_compiler(
                &tagged.text,
                &[BINARY, "-print-before-all", "-print-module-scope"]
                    .into_iter()
                    .chain(filter.as_deref())
                    .collect::<Vec<_>>(),
            )?;
            read(&again.stderr, true);
            let last = HEADING
                .captures_iter(&again.stderr)
                .last()
                .filter(|last| failure.pass.as_ref().is_none_or(|title| *title == last[1]));
            let (pass, title) = last.map_or((String::new(), failure.pass), |last| {
                (last[2].to_owned(), Some(last[1].to_owned()))
            });
            stop = Some(Stop { pass, title, message: self.compiler.quote(&failure.message) });
        }
        Ok(Dumps { dumps, stop })
    }
}

/// The function whose tags `source` knows. With `is_filtered`, a dump that has only one function
/// has that one.
fn read_function(
    dump: &str,
    is_machine_ir: bool,
    is_filtered: bool,
    source: impl Fn(u32) -> Option<usize>,
) -> Option<Vec<(String, Option<usize>)>> {
    static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(![0-9]+) = (?:distinct )?!DILocation\(line: ([0-9]+)")
            .expect("valid pattern")
    });
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"!dbg (![0-9]+)|debug-location .*; :([0-9]+)").expect("valid pattern")
    });
    let locations: FxHashMap<&str, &str> = LOCATION
        .captures_iter(dump)
        .map(|found| found.extract())
        .map(|(_, [node, line])| (node, line))
        .collect();
    let source_of = |line: &str| {
        let found = TAG.captures(line)?;
        let tag = found
            .get(1)
            .map_or_else(|| Some(&found[2]), |node| locations.get(node.as_str()).copied())?;
        source(tag.parse().ok()?)
    };
    let (start, end) = if is_machine_ir {
        ("# Machine code for function", "# End machine code")
    } else {
        ("define ", "}")
    };
    let mut lines = dump.lines();
    let mut functions: Vec<Vec<&str>> = Vec::new();
    while let Some(first) = lines.find(|line| line.starts_with(start)) {
        let body = lines.by_ref().take_while(|line| !line.starts_with(end));
        functions.push(if is_machine_ir {
            body.skip_while(|line| !line.starts_with("bb.")).collect()
        } else {
            [first].into_iter().chain(body).chain([end]).collect()
        });
    }
    let is_only = is_filtered && functions.len() == 1;
    let function = functions
        .into_iter()
        .find(|lines| is_only || lines.iter().any(|line| source_of(line).is_some()))?;
    let shown = function.into_iter().filter(|line| {
        !line.trim().is_empty() && !line.starts_with(';') && !line.starts_with("  successors:")
    });
    Some(follow_operands(shown.map(|line| (without_noise(line), source_of(line))).collect()))
}

/// A call of `llvm.spv.assign.*` has the tag of the instruction after it, and is about its first
/// operand.
fn follow_operands(mut lines: Vec<(String, Option<usize>)>) -> Vec<(String, Option<usize>)> {
    static DEFINED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^ +(%(?:"[^"]*"|[-\w$.]+))[^ ]* = "#).expect("valid pattern")
    });
    static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"@llvm\.spv\.(?:assign|init|unref)\.(?:[^%]*?(%(?:"[^"]*"|[-\w$.]+))[,:])?"#)
            .expect("valid pattern")
    });
    let defined: FxHashMap<String, Option<usize>> = lines
        .iter()
        .filter_map(|(text, source)| Some((DEFINED.captures(text)?[1].to_owned(), *source)))
        .collect();
    for (text, source) in &mut lines {
        if let Some(found) = ASSIGNED.captures(text) {
            *source = found.get(1).and_then(|value| *defined.get(value.as_str())?);
        }
    }
    lines
}

/// Drops our tags, and the numbers and addresses that differ between two dumps of the same code.
fn without_noise(line: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r",? ![a-zA-Z_.][-a-zA-Z0-9_.]* ![0-9]+|,? debug-location ![0-9]+|; :[0-9].*$| #[0-9]+|  +; preds = .*$",
        )
        .expect("valid pattern")
    });
    static NODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<0x[0-9a-fA-F]+>|![0-9]+").expect("valid pattern"));
    NODE.replace_all(&NOISE.replace_all(line, ""), "!{…}").trim_end().to_owned()
}
