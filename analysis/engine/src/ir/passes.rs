//! A function's way through the backend, as the change that each pass makes.

use rustc_hash::FxHashMap;
use spirv_lens_backend::{Dump, Stop};
use spirv_lens_base::Cancel;
use spirv_lens_llvm::{ItemId, TokenKind, tokenize};

use super::{Ir, Place, SectionKind};
use crate::lines::{common_lines, without_numbers};
use crate::reference::{callable, pass_sentence};
use crate::{Analysis, Error};

#[derive(Debug)]
pub struct Passes {
    pub backend: String,
    /// With its sigil.
    pub function: String,
    /// The input, each pass that changes the function, and the output.
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub struct Step {
    /// As `-print-after` takes it, or `input` or `output`.
    pub name: String,
    pub title: String,
    pub explanation: Option<&'static str>,
    pub form: Form,
    /// The function after the step, with the lines that it has removed. A step to another form
    /// removes none.
    pub lines: Vec<StepLine>,
    /// The bookkeeping intrinsics that it adds calls of, each with what it is for.
    pub intrinsics: Vec<(&'static str, &'static str)>,
    /// What the backend said, if it fails in this step. The lines are then those that it started
    /// with.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Ir,
    MachineIr,
    Spirv,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepLine {
    pub text: String,
    /// The line of the file that it is for.
    pub line: Option<u32>,
    pub change: LineChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineChange {
    Kept,
    Added,
    Removed,
}

impl Analysis {
    pub fn passes(&self, place: Place, cancel: &Cancel) -> Result<Passes, Error> {
        let ir = self.ir_for(Some(place))?;
        let line =
            if let Place::Offset(offset) = place { self.document().text().line(offset) } else { 0 };
        ir.passes(ir.function(place)?.ok_or(Error::OutsideFunctions(line))?, cancel)
    }
}

impl Ir<'_> {
    fn passes(&self, id: ItemId, cancel: &Cancel) -> Result<Passes, Error> {
        let (backend, mut steps) = (self.backend(cancel)?, Vec::<Step>::new());
        let dumps = backend.dumps(self.module, id)?;
        for Dump { pass, title, is_machine_ir, lines } in dumps.dumps {
            let line = |index: usize| {
                Some(self.line(id, self.module[id].function()?.instructions()[index].span))
            };
            let lines =
                lines.into_iter().map(|(text, source)| (text, source.and_then(line))).collect();
            let (name, title) = if steps.is_empty() {
                ("input".to_owned(), "As the backend reads it".to_owned())
            } else {
                (pass, title)
            };
            let step = Step::after(
                steps.last(),
                name,
                title,
                if is_machine_ir { Form::MachineIr } else { Form::Ir },
                lines,
            );
            if step.is_diff() || steps.last().is_none_or(|last| last.form != step.form) {
                steps.push(step);
            }
        }
        steps.push(match dumps.stop {
            Some(stop) => Step::failed(steps.last(), stop),
            None => {
                let diff = self.preview(id, cancel)?;
                let sections = diff
                    .sections
                    .iter()
                    .filter(|section| matches!(section.kind, SectionKind::Function(_)));
                let mut rows: Vec<usize> = sections
                    .flat_map(|section| &section.pairs)
                    .flat_map(|pair| pair.rows.iter().copied())
                    .collect();
                rows.sort_unstable();
                let lines = rows
                    .into_iter()
                    .map(|row| (diff.rows[row].readable.clone(), diff.rows[row].line))
                    .collect();
                Step {
                    explanation: pass_sentence("spirv-module-analysis"),
                    ..Step::after(
                        steps.last(),
                        "output".to_owned(),
                        "SPIR-V".to_owned(),
                        Form::Spirv,
                        lines,
                    )
                }
            }
        });
        Ok(Passes {
            backend: backend.compiler.to_string(),
            function: self.module[id].symbol.iter().map(ToString::to_string).collect(),
            steps,
        })
    }
}

impl Step {
    fn after(
        previous: Option<&Self>,
        name: String,
        title: String,
        form: Form,
        new: Vec<(String, Option<u32>)>,
    ) -> Self {
        let old: Vec<&StepLine> = previous
            .filter(|previous| previous.form == form)
            .map(|previous| previous.result().collect())
            .unwrap_or_default();
        // Unnamed values are renumbered in each dump of IR. Registers keep their numbers.
        let key =
            |text: &str| if form == Form::Ir { without_numbers(text) } else { text.to_owned() };
        let common = common_lines(
            &old.iter().map(|line| key(&line.text)).collect::<Vec<_>>(),
            &new.iter().map(|line| key(&line.0)).collect::<Vec<_>>(),
        );
        // What a pass makes in place of an instruction often has no tag, and has its result.
        let results: FxHashMap<&str, u32> = old
            .iter()
            .filter_map(|line| Some((result_of(&line.text, form)?, line.line?)))
            .collect();
        let (mut lines, mut from) = (Vec::new(), (0, 0));
        let line = |(text, line): &(String, Option<u32>), change: LineChange| StepLine {
            text: text.clone(),
            line: line.or_else(|| results.get(result_of(text, form)?).copied()),
            change,
        };
        for (in_old, in_new) in common.into_iter().chain([(old.len(), new.len())]) {
            lines.extend(
                old[from.0..in_old]
                    .iter()
                    .map(|&gone| StepLine { change: LineChange::Removed, ..gone.clone() }),
            );
            lines.extend(new[from.1..in_new].iter().map(|each| {
                line(each, if old.is_empty() { LineChange::Kept } else { LineChange::Added })
            }));
            lines.extend(new.get(in_new).map(|each| {
                line(&(each.0.clone(), each.1.or(old[in_old].line)), LineChange::Kept)
            }));
            from = (in_old + 1, in_new + 1);
        }
        let added =
            lines.iter().filter(|line| line.change == LineChange::Added && form == Form::Ir);
        let called = added.flat_map(|line| {
            tokenize(&line.text)
                .filter(|token| token.kind == TokenKind::Global)
                .filter_map(|token| callable(&line.text[token.span.range()][1..]))
        });
        let mut intrinsics: Vec<_> = called
            .filter(|each| each.declaration.is_none())
            .map(|each| (each.name, each.sentence))
            .collect();
        intrinsics.sort_unstable();
        intrinsics.dedup();
        Self {
            explanation: pass_sentence(&name),
            name,
            title,
            form,
            lines,
            intrinsics,
            failure: None,
        }
    }

    fn failed(previous: Option<&Self>, stop: Stop) -> Self {
        let lines = previous
            .into_iter()
            .flat_map(Self::result)
            .map(|line| StepLine { change: LineChange::Kept, ..line.clone() })
            .collect();
        let title = stop.title.unwrap_or_else(|| {
            if previous.is_some() { "The next pass" } else { "Reading the module" }.to_owned()
        });
        let form = previous.map_or(Form::Ir, |previous| previous.form);
        Self {
            explanation: pass_sentence(&stop.pass),
            name: stop.pass,
            title,
            form,
            lines,
            intrinsics: Vec::new(),
            failure: Some(stop.message),
        }
    }

    /// Whether it has the form of the step before it, and so shows changes.
    pub fn is_diff(&self) -> bool {
        self.lines.iter().any(|line| line.change != LineChange::Kept)
    }

    /// The function after the step.
    pub fn result(&self) -> impl Iterator<Item = &StepLine> {
        self.lines.iter().filter(|line| line.change != LineChange::Removed)
    }
}

/// The register or the named value that a line defines.
fn result_of(text: &str, form: Form) -> Option<&str> {
    let name = text.trim_start().strip_prefix('%')?.split_once(" = ")?.0;
    if form == Form::Ir {
        Some(name).filter(|name| name.parse::<u32>().is_err())
    } else {
        name.split(':').next()
    }
}
