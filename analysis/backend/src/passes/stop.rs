//! How a slice fails, and in which pass.
//!
//! Neither is read from a run that prints dumps. The dumps get mixed up with the message, and the
//! last of them does not tell the pass, since an analysis prints none.

use spirv_lens_llvm::{ItemId, Module};

use super::dump::Stop;
use super::read::sections;
use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::message::{self, Kind, Stage, TRACE_PASSES, ToolMessage};
use crate::rewrite::slice;
use crate::tools::Tool;

/// The passes that print no dump, whose heading would give their name: each title with its name.
const WITHOUT_DUMPS: [(&str, &str); 1] = [("SPIRV module analysis", "spirv-module-analysis")];
/// So much of the start of an error is enough to find it, and is the same with tags.
const OPENING_CHARACTERS: usize = 30;

/// The backend's message. Its pass and its function are those at work when it failed, if known.
pub(super) struct Failure(ToolMessage);

impl Backend {
    /// `None` if a module with only these functions compiles.
    pub(super) fn failure_of(
        &self,
        module: &Module,
        functions: &[ItemId],
    ) -> Result<Option<Failure>, Error> {
        let text = slice(module, functions).text;
        let run = self.run_compiler(&text, &[BINARY])?;
        if run.has_succeeded() {
            return Ok(None);
        }
        let mut message = message::read_compiler(self.compiler.program, &run);

        // After an error the backend may go on and crash elsewhere. So the stack dump is only
        // believed for a crash.
        let pass = match message.kind {
            Kind::Crash if message.pass.is_some() => message.pass.take(),
            Kind::Crash | Kind::Fatal | Kind::BrokenByBackend => {
                let traced = self.run_compiler(&text, &[BINARY, TRACE_PASSES])?;
                let running = message::failing_pass(&message, &traced).unwrap_or_default();
                message.function = running.function.or(message.function);
                running.title
            }
            _ => None,
        };
        message.pass = pass.filter(|title| !message::is_pass_manager(title));
        Ok(Some(Failure(message)))
    }
}

impl Failure {
    pub fn is_in(&self, module: &Module, function: ItemId) -> bool {
        self.0.function_in(module) == Some(function)
    }

    /// The limit that the backend has run into, if that is how it failed.
    pub fn limit(&self) -> Option<&'static str> {
        match self.0.kind {
            Kind::Timeout => Some("time"),
            Kind::OutOfMemory => Some("memory"),
            Kind::Flood => Some("output"),
            _ => None,
        }
    }

    /// What the backend has `printed` before this failure. After some errors the passes go on.
    pub fn cut_off<'a>(&self, printed: &'a str) -> &'a str {
        if self.0.kind != Kind::Fatal {
            return printed;
        }
        let opening: String = self.0.text.chars().take(OPENING_CHARACTERS).collect();
        printed.split_once(&opening).map_or(printed, |(before, _)| before)
    }

    /// The headings of the `dumps` give the name that goes with the title of a pass.
    pub fn stop(&self, compiler: &Tool, dumps: &str) -> Stop {
        let message = match self.limit() {
            Some(limit) => compiler.quote(&format!("stopped at the {limit} limit")),
            None => compiler.quote(&self.0.text),
        };
        if self.0.kind.stage() < Stage::Backend {
            return Stop { pass: String::new(), title: None, message };
        }
        let title = self.0.pass.as_deref().unwrap_or(Stop::UNKNOWN_PASS);
        let mut names = sections(dumps).map(|each| (each.title, each.pass)).chain(WITHOUT_DUMPS);
        let name = names.find(|(each, _)| *each == title).map_or("", |(_, name)| name);
        Stop { pass: name.to_owned(), title: Some(title.to_owned()), message }
    }
}
