//! What several backends make of one file.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv_lens_backend::{Origin, Tool};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, abbreviate};
use spirv_lens_spirv::{Id, Op};

use crate::lines::without_numbers;
use crate::{Analysis, Diff, Document, Error};

#[derive(Debug)]
pub struct Comparison {
    pub sides: Vec<Side>,
    /// Each capability or extension that not all outputs declare, with whether each side does.
    pub features: Vec<(String, Vec<bool>)>,
    pub lines: Vec<LineDifference>,
}

#[derive(Debug)]
pub struct Side {
    pub backend: String,
    pub outcome: Outcome,
    pub errors: Vec<Diagnostic>,
    /// Why it could not be asked.
    pub refusal: Option<String>,
    pub has_output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Valid,
    /// It compiles, and there is no spirv-val to ask.
    Compiles,
    /// It is valid, and wrong.
    Miscompiles,
    Invalid,
    Fails,
    TooOld,
    Unsupported,
}

#[derive(Debug)]
pub struct LineDifference {
    /// `None` for what no line causes.
    pub line: Option<u32>,
    /// For each side, its instructions that not all outputs have.
    pub instructions: Vec<Vec<String>>,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Compiles => "compiles",
            Self::Miscompiles => "miscompiles",
            Self::Invalid => "invalid",
            Self::Fails => "fails",
            Self::TooOld => "too old",
            Self::Unsupported => "unsupported",
        }
    }
}

impl Comparison {
    pub fn verdicts_differ(&self) -> bool {
        self.sides.iter().any(|side| side.outcome != self.sides[0].outcome)
    }

    pub fn code_differs(&self) -> bool {
        !self.features.is_empty() || !self.lines.is_empty()
    }

    /// The differences for people to read: headings, each with labelled rows. Backends that agree
    /// share their rows.
    pub fn groups(&self, document: &Document) -> Vec<(String, Vec<(String, String)>)> {
        let names = |is_meant: &dyn Fn(usize) -> bool| {
            (0..self.sides.len())
                .filter(|&side| self.sides[side].has_output && is_meant(side))
                .map(|side| self.sides[side].backend.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let features: Vec<_> = self
            .features
            .iter()
            .map(|(name, declared)| {
                (name.clone(), format!("only {}", names(&|side| declared[side])))
            })
            .collect();
        let of_line = |difference: &LineDifference| {
            let heading = difference.line.map_or("for no line".to_owned(), |line| {
                format!("line {line}: {}", abbreviate(document.text().line_text(line).trim(), 200))
            });
            let (all, mut rows) = (&difference.instructions, Vec::new());
            let keys: Vec<Vec<String>> = all
                .iter()
                .map(|texts| texts.iter().map(|text| without_numbers(text)).collect())
                .collect();
            let outputs = || (0..all.len()).filter(|&side| self.sides[side].has_output);
            for side in outputs()
                .filter(|&side| outputs().find(|&other| keys[other] == keys[side]) == Some(side))
            {
                let texts = all[side]
                    .iter()
                    .cloned()
                    .chain(all[side].is_empty().then(|| "(nothing more)".to_owned()));
                rows.extend(
                    [names(&|other| keys[other] == keys[side])]
                        .into_iter()
                        .chain(std::iter::repeat(String::new()))
                        .zip(texts),
                );
            }
            (heading, rows)
        };
        (!features.is_empty())
            .then(|| ("capabilities and extensions".to_owned(), features))
            .into_iter()
            .chain(self.lines.iter().map(of_line))
            .collect()
    }
}

impl Side {
    /// Its first error, or why it could not be asked.
    pub fn cause(&self, document: &Document) -> Option<String> {
        let first =
            self.errors.iter().find(|each| each.source != Source::BuiltIn).or(self.errors.first());
        first
            .map(|each| format!("line {}: {}", document.text().line(each.span.start), each.message))
            .or(self.refusal.clone())
    }
}

impl Analysis {
    pub fn compare(&self, backends: &[Tool], cancel: &Cancel) -> Result<Comparison, Error> {
        let (mut sides, mut diffs) = (Vec::new(), Vec::new());
        for tool in backends {
            let (side, diff) =
                self.under(self.engine.with_backend(tool.clone())).side(tool, cancel)?;
            sides.push(side);
            diffs.push(diff.filter(|diff| !diff.rows.is_empty()));
        }
        let declared: Vec<Option<BTreeSet<String>>> =
            diffs.iter().map(|diff| diff.as_ref().map(features)).collect();
        let all: BTreeSet<&String> = declared.iter().flatten().flatten().collect();
        let differing = all
            .into_iter()
            .filter(|name| declared.iter().flatten().any(|own| !own.contains(*name)));
        let features = differing
            .map(|name| {
                (
                    name.clone(),
                    declared
                        .iter()
                        .map(|own| own.as_ref().is_some_and(|own| own.contains(name)))
                        .collect(),
                )
            })
            .collect();
        Ok(Comparison { sides, features, lines: differences(&diffs) })
    }

    fn side(&self, tool: &Tool, cancel: &Cancel) -> Result<(Side, Option<Diff>), Error> {
        let ir = self.ir_at(0)?;
        let mut side = Side {
            backend: tool.to_string(),
            outcome: Outcome::Unsupported,
            errors: Vec::new(),
            refusal: None,
            has_output: false,
        };
        let verdict = match ir.verdict(cancel, |_| {}) {
            Err(
                Error::Backend(spirv_lens_backend::Error::Options(refusal))
                | Error::PastLimit { cause: refusal, .. },
            ) => {
                return Ok((Side { refusal: Some(refusal), ..side }, None));
            }
            verdict => verdict?,
        };
        side.errors = ir
            .diagnostics(cancel, |_| {})?
            .into_iter()
            .filter(|each| each.severity == Severity::Error)
            .collect();
        side.errors.retain(|each| !verdict.is_too_old() || each.source.is_compiler());
        side.has_output = verdict.output.is_some();
        side.outcome = match () {
            () if verdict.is_too_old() => Outcome::TooOld,
            () if !side.has_output => Outcome::Fails,
            () if verdict.faults.iter().any(|fault| !fault.is_tolerated()) => Outcome::Invalid,
            () if side.errors.iter().any(|each| each.silent) => Outcome::Miscompiles,
            () if !verdict.faults.is_empty() || ir.backend(cancel)?.validator.is_none() => {
                Outcome::Compiles
            }
            () => Outcome::Valid,
        };
        Ok((side, Some(ir.diff(None, false, cancel)?)))
    }
}

fn features(diff: &Diff) -> BTreeSet<String> {
    let instructions = (0..diff.rows.len()).filter_map(|row| diff.instruction(row));
    let name = |each: &spirv_lens_spirv::Instruction| match each.op()? {
        Op::Capability => each.enumerant(0).map(str::to_owned),
        Op::Extension => each.string(0).map(str::to_owned),
        _ => None,
    };
    instructions.filter_map(name).collect()
}

/// The rows that say something of their own, each with a hash in which no id's number has a part: a
/// type or a constant counts by its definition, and any other id by the line that it is for.
fn shapes(diff: &Diff) -> Vec<(usize, u64)> {
    let instructions =
        || (0..diff.rows.len()).filter_map(|row| Some((row, diff.instruction(row)?)));
    let mut ids: FxHashMap<Id, u64> = instructions()
        .filter_map(|(row, each)| Some((each.result?, FxBuildHasher.hash_one(diff.rows[row].line))))
        .collect();
    let mut shapes = Vec::new();
    for (row, instruction) in instructions() {
        let shape = FxBuildHasher.hash_one(instruction.text(|id| {
            if Some(id) == instruction.result { 0 } else { ids.get(&id).copied().unwrap_or(0) }
        }));
        match instruction.op() {
            Some(op)
                if op.is_type()
                    || op.is_constant()
                    || matches!(op, Op::Undef | Op::ExtInstImport) =>
            {
                ids.extend(instruction.result.map(|id| (id, shape)))
            }
            Some(op) if op.is_debug() || matches!(op, Op::Capability | Op::Extension) => {}
            _ => shapes.push((row, shape)),
        }
    }
    shapes
}

fn differences(diffs: &[Option<Diff>]) -> Vec<LineDifference> {
    let outputs: Vec<(usize, &Diff)> =
        diffs.iter().enumerate().filter_map(|(side, diff)| Some((side, diff.as_ref()?))).collect();
    let mut left: Vec<Vec<(usize, u64)>> = outputs.iter().map(|(_, diff)| shapes(diff)).collect();
    remove_common(&mut left, |output, row, shape| Some((outputs[output].1.rows[row].line, shape)));
    // A line that is only inferred, or only the first cause, may differ where the instruction does
    // not.
    remove_common(&mut left, |output, row, shape| {
        (outputs[output].1.rows[row].origin != Origin::Exact).then_some(shape)
    });
    let mut lines: BTreeMap<Option<u32>, Vec<Vec<String>>> = BTreeMap::new();
    for (&(side, diff), rows) in outputs.iter().zip(left) {
        for row in rows.into_iter().map(|(row, _)| &diff.rows[row]) {
            lines.entry(row.line).or_insert_with(|| vec![Vec::new(); diffs.len()])[side]
                .push(row.readable.clone());
        }
    }
    lines.into_iter().map(|(line, instructions)| LineDifference { line, instructions }).collect()
}

/// Of the rows with one key, takes as many from each output as all of them have.
fn remove_common<Key: Eq + Hash>(
    outputs: &mut [Vec<(usize, u64)>],
    key: impl Fn(usize, usize, u64) -> Option<Key>,
) {
    let mut counts: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (output, rows) in outputs.iter().enumerate() {
        rows.iter().filter_map(|&(row, shape)| key(output, row, shape)).for_each(|key| {
            counts.entry(key).or_insert_with(|| vec![0; outputs.len()])[output] += 1
        });
    }
    for counts in counts.values_mut() {
        let common = counts.iter().copied().min().unwrap_or(0);
        counts.fill(common);
    }
    for (output, rows) in outputs.iter_mut().enumerate() {
        rows.retain(|&(row, shape)| {
            let left = key(output, row, shape)
                .and_then(|key| counts.get_mut(&key))
                .map(|counts| &mut counts[output]);
            left.filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
    }
}
