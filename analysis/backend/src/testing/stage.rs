//! One program of a pipeline, with its substitutions filled in and its arguments found harmless.

use std::path::{Path, PathBuf};

use spirv_lens_lit::{Paths, Redirection, Stage, Streams};

use super::allowed::{self, Role};
use super::builtins::{Builtin, is_builtin};
use super::sandbox::Sandbox;

pub(super) struct Ready {
    /// Without the version of `llc-22`.
    pub name: String,
    pub action: Action,
    /// The file that is its standard input.
    pub input: Option<PathBuf>,
    pub output: Sink,
    pub error: Sink,
    /// The files that its redirections empty before it starts.
    pub emptied: Vec<PathBuf>,
}

pub(super) enum Action {
    Builtin(Builtin),
    Process(Vec<String>),
}

/// Where a stream goes.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Sink {
    Pipe,
    Log,
    File(PathBuf),
}

impl Ready {
    /// Fails with the reason if it may not run.
    pub fn new(stage: &Stage, paths: &Paths, sandbox: &Sandbox) -> Result<Self, String> {
        let written = paths.fill_in(stage.program.text())?;
        let is_versioned_llc =
            written.strip_prefix("llc-").is_some_and(|major| major.parse::<u8>().is_ok());
        let name = if is_versioned_llc { "llc" } else { &written };
        if !is_builtin(name) && !allowed::is_program(name) {
            return Err(format!(
                "`{}` is not among the programs that may run",
                stage.program.text()
            ));
        }
        let mut arguments = Vec::new();
        for word in &stage.arguments {
            arguments.push(paths.fill_in(word.text())?);
        }
        let action = if is_builtin(name) {
            Action::Builtin(Builtin::new(name, arguments, sandbox)?)
        } else {
            Action::Process(confined(name, arguments, sandbox)?)
        };
        let name = name.to_owned();
        let mut ready = Self {
            name,
            action,
            input: None,
            output: Sink::Pipe,
            error: Sink::Log,
            emptied: Vec::new(),
        };
        for redirection in &stage.redirections {
            ready.redirect(redirection, |word| sandbox.resolve(&paths.fill_in(word)?))?;
        }
        Ok(ready)
    }

    fn redirect(
        &mut self,
        redirection: &Redirection,
        resolve: impl Fn(&str) -> Result<PathBuf, String>,
    ) -> Result<(), String> {
        match redirection {
            Redirection::Read(file) => self.input = Some(resolve(file.text())?),
            Redirection::ErrorToOutput => self.error = self.output.clone(),
            Redirection::OutputToError => self.output = self.error.clone(),
            Redirection::Write { streams, file, appends } => {
                let path = resolve(file.text())?;
                if *streams != Streams::Error {
                    self.output = Sink::File(path.clone());
                }
                if *streams != Streams::Output {
                    self.error = Sink::File(path.clone());
                }
                if !appends {
                    self.emptied.push(path);
                }
            }
        }
        Ok(())
    }

    /// Has llc read the test from standard input, as it does in each other command. A script around
    /// it, as for a container, then needs no access to our files. It is left as it is where the
    /// file's name could show: in the name of the output, in machine IR, or in a message.
    pub fn feed_llc(&mut self, test: &Path) {
        let Action::Process(arguments) = &mut self.action else { return };
        let has_flag = |start: &str| {
            let mut flags = arguments.iter().filter(|word| word.starts_with('-'));
            flags.any(|flag| flag.trim_start_matches('-').starts_with(start))
        };
        let is_name_hidden = has_flag("o") && !has_flag("stop-") && self.error == Sink::Log;
        if self.name == "llc"
            && is_name_hidden
            && self.input.is_none()
            && let Some(operand) = arguments.iter_mut().find(|word| Path::new(word) == test)
        {
            *operand = "-".to_owned();
            self.input = Some(test.to_owned());
        }
    }
}

/// The arguments, if each is allowed and each path is in the sandbox.
fn confined(
    program: &str,
    mut arguments: Vec<String>,
    sandbox: &Sandbox,
) -> Result<Vec<String>, String> {
    let roles = allowed::roles(program, &arguments).map_err(|reason| sandbox.shortened(&reason))?;
    for (argument, role) in arguments.iter_mut().zip(roles) {
        let Role::Path(start) = role else { continue };
        let path = sandbox.resolve(&argument[start..])?;
        // Any other word may as well be a flag's value, and has to stay as it is.
        if Path::new(&argument[start..]).has_root() {
            argument.replace_range(start.., &path.to_string_lossy());
        }
    }
    Ok(arguments)
}
