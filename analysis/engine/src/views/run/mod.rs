//! One run of a function on the user's own input: on both sides, or on the one that there is.

mod arguments;
mod assembly;
mod buffer;
mod ir;

use spirv_lens_base::{Cancel, Diagnostic};
pub use spirv_lens_execute::{Cause, Side};
use spirv_lens_execute::{Contents, Launch, Limits, Program, Stop, Verdict};

pub(super) use self::arguments::Interface;
pub use self::arguments::{Argument, ArgumentError, Values};
pub(super) use self::assembly::{assemble, instructions_as_written};
pub use self::buffer::Buffer;
pub(super) use self::ir::{interface, module_alone, output_to_run};
use crate::check::{File, View};
use crate::document::Document;
use crate::error::Error;

/// The bytes of memory that the function may touch.
const MEMORY: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Request {
    /// Without one, the only entry point.
    pub function: Option<String>,
    pub groups: [u32; 3],
    pub group_size: Option<[u32; 3]>,
    pub subgroup_size: u32,
    pub flushes_denormals: bool,
    pub steps: u64,
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub struct Outcome {
    /// Without its sigil.
    pub function: String,
    pub launch: Launch,
    /// `None` for a side that has not run.
    pub ir: Option<Ending>,
    pub spirv: Option<Ending>,
    pub buffers: Vec<Buffer>,
    pub verdict: Verdict,
    /// Why nothing was compared, unless it is how a side has ended.
    pub obstacle: Option<String>,
    pub diagnostic: Option<Diagnostic>,
    /// What the tools have against the module that was run.
    pub warning: Option<String>,
}

/// How the run of one side has gone.
#[derive(Debug)]
pub struct Ending {
    pub steps: u64,
    /// What `printf` has written.
    pub printed: String,
    /// The first undefined behaviour that it has gone past, as a sentence with the line.
    pub passed: Option<String>,
    /// What has ended it early, likewise.
    pub stop: Option<String>,
    /// The cause of that.
    pub cause: Option<Cause>,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Engine(#[from] Error),
    #[error("the module cannot be run: line {line}: {message}")]
    Malformed { line: u32, message: String },
    #[error("assembly has to go through spirv-as to be run, and the backend is turned off")]
    NoAssembler,
    #[error("spirv-as has written no SPIR-V module: {0}")]
    NoBinary(#[from] spirv_lens_spirv::DecodeError),
    #[error("the file defines no function")]
    NoFunctions,
    #[error("choose a function with --function")]
    SeveralFunctions { choices: Vec<String> },
    #[error("the file defines no function `{name}`")]
    NoSuchFunction { name: String, choices: Vec<String> },
    #[error("the module sets the group size to {}, so it cannot be {}", spell_sizes(*own), spell_sizes(*asked))]
    GroupSize { own: [u32; 3], asked: [u32; 3] },
    #[error("--arg {name}: {cause}")]
    Argument { name: String, cause: ArgumentError, choices: Vec<String> },
}

pub(crate) fn run(file: &File, request: &Request, cancel: &Cancel) -> Result<Outcome, RunError> {
    // Of the modules of a `split-file` test, the first that has the function.
    let mut first_error = None;
    for part in file.parts() {
        let result = match part.view() {
            View::Ir(view) => ir::run(part, view, request, cancel),
            View::Asm(view) => assembly::run(view, request, cancel),
        };
        match result {
            Err(error @ (RunError::NoFunctions | RunError::NoSuchFunction { .. })) => {
                first_error.get_or_insert(error);
            }
            _ if cancel.is_cancelled() => {
                return Err(Error::from(spirv_lens_backend::Error::Cancelled).into());
            }
            result => return result,
        }
    }
    Err(first_error.unwrap_or(RunError::NoFunctions))
}

impl Request {
    fn launch(&self, program: &Program) -> Result<Launch, RunError> {
        let group_size = match (program.group_size, self.group_size) {
            (Some(own), Some(asked)) if own != asked => {
                return Err(RunError::GroupSize { own, asked });
            }
            (own, asked) => own.or(asked).unwrap_or(Launch::default().group_size),
        };
        Ok(Launch {
            groups: self.groups,
            group_size,
            subgroup_size: self.subgroup_size,
            flushes_denormals: self.flushes_denormals,
        })
    }

    fn limits(&self) -> Limits {
        Limits { steps: self.steps, memory: MEMORY }
    }

    /// The error for when no function is the one to run.
    fn no_function(&self, choices: Vec<String>) -> RunError {
        match &self.function {
            _ if choices.is_empty() => RunError::NoFunctions,
            Some(name) => RunError::NoSuchFunction { name: name.clone(), choices },
            None => RunError::SeveralFunctions { choices },
        }
    }
}

impl Outcome {
    /// The sides that have run.
    pub fn endings(&self) -> impl Iterator<Item = (Side, &Ending)> {
        let sides = [(Side::Ir, &self.ir), (Side::Spirv, &self.spirv)];
        sides.into_iter().filter_map(|(side, ending)| Some((side, ending.as_ref()?)))
    }

    /// What differs, or why nothing was compared.
    pub fn reason(&self, document: &Document) -> Option<String> {
        if let Some(Diagnostic { span, message, .. }) = &self.diagnostic {
            return Some(format!("line {}: {message}", document.shown_line(span.start)));
        }
        if self.verdict != Verdict::NotRun {
            return None;
        }
        let mut parts: Vec<&str> = Vec::new();
        // What the SPIR-V does is of no account once the IR has stopped.
        if let Some((_, ending)) = self.endings().find(|(_, ending)| !ending.is_clean()) {
            parts.extend(ending.passed.iter().chain(&ending.stop).map(String::as_str));
        }
        parts.extend(self.obstacle.as_deref());
        Some(parts.join("; "))
    }
}

impl Ending {
    /// `locate` says where a stop is, as in "line 7".
    fn new(side: Side, contents: &Contents, locate: impl Fn(&Stop) -> Option<String>) -> Self {
        let sentence = |stop: &Stop| match locate(stop) {
            Some(place) => format!("{side} {} ({place})", stop.cause),
            None => format!("{side} {}", stop.cause),
        };
        let passed = if contents.stop == contents.end { &None } else { &contents.stop };
        Self {
            steps: contents.steps,
            printed: contents.printed.clone(),
            passed: passed.as_ref().map(sentence),
            stop: contents.end.as_ref().map(sentence),
            cause: contents.end.as_ref().map(|stop| stop.cause.clone()),
        }
    }

    pub fn is_undefined(&self) -> bool {
        self.passed.is_some() || self.cause.as_ref().is_some_and(Cause::is_undefined_behaviour)
    }

    /// Whether it has run to its end, without undefined behaviour.
    pub fn is_clean(&self) -> bool {
        self.passed.is_none() && self.stop.is_none()
    }
}

impl RunError {
    /// What the user could have named, with a heading.
    pub fn choices(&self) -> Option<(&'static str, &[String])> {
        match self {
            Self::SeveralFunctions { choices } | Self::NoSuchFunction { choices, .. } => {
                Some(("The functions are:", choices))
            }
            Self::Argument { choices, .. } if choices.is_empty() => {
                Some(("The function takes no input.", choices))
            }
            Self::Argument { choices, .. } => Some(("The function takes:", choices)),
            _ => None,
        }
    }
}

/// As `--groups` takes them.
pub fn spell_sizes([x, y, z]: [u32; 3]) -> String {
    if [y, z] == [1, 1] { x.to_string() } else { format!("{x},{y},{z}") }
}

/// Reads what `--groups` takes.
pub fn parse_sizes(text: &str) -> Result<[u32; 3], &'static str> {
    const EXPECTED: &str = "expected up to three numbers from 1 to 4294967295, as in 8,8";
    let mut sizes = [1; 3];
    for (index, number) in text.split(',').enumerate() {
        match (sizes.get_mut(index), number.trim().parse()) {
            (Some(size), Ok(number @ 1..)) => *size = number,
            _ => return Err(EXPECTED),
        }
    }
    Ok(sizes)
}
