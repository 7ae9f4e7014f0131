use serde::Serialize;

use crate::views::{self, Form, LineChange};

#[derive(Debug, Serialize)]
pub struct Passes {
    backend: String,
    function: String,
    steps: Vec<Step>,
}

#[derive(Debug, Serialize)]
struct Step {
    name: String,
    title: String,
    explanation: Option<&'static str>,
    form: &'static str,
    lines: Vec<StepLine>,
    intrinsics: Vec<Intrinsic>,
    failure: Option<String>,
}

#[derive(Debug, Serialize)]
struct StepLine {
    text: String,
    readable: String,
    line: Option<u32>,
    change: &'static str,
}

#[derive(Debug, Serialize)]
struct Intrinsic {
    name: &'static str,
    explanation: &'static str,
}

impl Passes {
    pub fn new(passes: views::Passes) -> Self {
        Self {
            backend: passes.backend,
            function: passes.function,
            steps: passes.steps.into_iter().map(step).collect(),
        }
    }
}

fn step(step: views::Step) -> Step {
    let form = match step.form {
        Form::Ir => "ir",
        Form::MachineIr => "machine-ir",
        Form::Spirv => "spirv",
    };
    let intrinsic = |(name, explanation)| Intrinsic { name, explanation };
    let lines = step.lines.iter().map(|code| line(&step, code)).collect();
    Step {
        name: step.name,
        title: step.title,
        explanation: step.explanation,
        form,
        lines,
        intrinsics: step.intrinsics.into_iter().map(intrinsic).collect(),
        failure: step.failure,
    }
}

fn line(step: &views::Step, line: &views::StepLine) -> StepLine {
    let change = match line.change {
        LineChange::Kept => "kept",
        LineChange::Added => "added",
        LineChange::Removed => "removed",
    };
    let readable = step.readable(line).into_owned();
    StepLine { text: line.text.clone(), readable, line: line.line, change }
}
