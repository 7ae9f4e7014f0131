//! Tells the user once of each setting that is wrong, in words that lead back to it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spirv_lens_base::Triple;
use spirv_lens_engine::{Engine, Error, Language, Program, SourceError, ToolError};
use tower_lsp::lsp_types::MessageType;
use tower_lsp::lsp_types::notification::Notification;

use crate::session::Session;
use crate::settings::{SECTION, Settings};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrongSetting {
    /// Without the section.
    pub name: String,
    pub message: String,
}

impl Notification for WrongSetting {
    type Params = Self;
    const METHOD: &'static str = "spirvLens/wrongSetting";
}

/// What the user has been told, for as long as those settings stay as they are.
#[derive(Default)]
pub struct Complaints {
    /// Our section, as it was last sent.
    settings: Value,
    told: Vec<WrongSetting>,
    /// Before that, only the protocol's own messages may be sent.
    is_initialized: bool,
}

impl Complaints {
    pub fn take_in(&mut self, settings: &Value) {
        self.told.retain(|told| self.settings.get(&told.name) == settings.get(&told.name));
        self.settings = settings.clone();
    }
}

pub fn tell(session: &Session, kind: MessageType, wrong: WrongSetting) {
    let mut state = session.state();
    if state.complaints.told.contains(&wrong) {
        return;
    }
    state.complaints.told.push(wrong.clone());
    if !state.abilities.leads_to_settings {
        session.background.tell(kind, &wrong.message);
    } else if state.complaints.is_initialized {
        send(session, wrong);
    }
}

/// Sends what has had to wait for `initialized`.
pub fn start_sending(session: &Session) {
    let mut state = session.state();
    state.complaints.is_initialized = true;
    if state.abilities.leads_to_settings {
        for wrong in &state.complaints.told {
            send(session, wrong.clone());
        }
    }
}

fn send(session: &Session, wrong: WrongSetting) {
    let client = session.client.clone();
    let send = async move { client.send_notification::<WrongSetting>(wrong).await };
    session.background.spawn("telling of a setting", send);
}

impl WrongSetting {
    pub fn new(name: &str, message: String) -> Self {
        Self { name: name.to_owned(), message }
    }

    /// For the first tool that a file in this language needs and does not get. It says what that
    /// costs.
    pub fn of_tools(engine: &Engine, language: Language) -> Option<Self> {
        let (cost, error) = engine.lacking_tool(language)?;
        let wrong = Self::of_tool(engine, &error);
        Some(Self { message: format!("{cost}: {}", wrong.message), ..wrong })
    }

    pub fn of_clang(engine: &Engine, error: &SourceError) -> Option<Self> {
        let SourceError::NoClang(cause) = error else { return None };
        Some(Self::with_remedy(engine, "clang", cause, error))
    }

    fn of_tool(engine: &Engine, error: &ToolError) -> Self {
        let (ToolError::Missing { program, cause } | ToolError::Unusable { program, cause }) =
            error;
        let name = match program {
            Program::SpirvAs => "spirvAs",
            Program::SpirvVal => "spirvVal",
            _ if engine.options().backend.is_some() => "backend",
            _ => "llc",
        };
        Self::with_remedy(engine, name, cause, error)
    }

    /// While the setting names a program, it wins over all that the error itself advises.
    fn with_remedy(
        engine: &Engine,
        name: &str,
        cause: &str,
        error: &dyn std::error::Error,
    ) -> Self {
        let message = if engine.extras().set_by_editor.iter().any(|each| each == name) {
            format!(
                "the setting `{SECTION}.{name}` is wrong: {cause}. Correct it, or clear it to use \
                 the newest that is installed"
            )
        } else {
            format!("{error}, or with the setting `{SECTION}.{name}`")
        };
        Self::new(name, message)
    }
}

/// An error of the engine, with the remedy that works in an editor.
pub fn worded(engine: &Engine, error: &Error) -> String {
    match error {
        Error::Tool(error) => WrongSetting::of_tool(engine, error).message,
        other => other.to_string(),
    }
}

pub fn worded_for_source(engine: &Engine, error: &SourceError) -> String {
    WrongSetting::of_clang(engine, error).map_or(error.to_string(), |wrong| wrong.message)
}

/// What is wrong with a value that the user is about to save. This may start a process.
pub fn check(defaults: &Engine, name: &str, value: &Value) -> Option<String> {
    let mut settings = Settings::read(&json!({}), defaults).ok()?;
    if let Err(cause) = settings.set(name, value) {
        return Some(cause);
    }
    match name {
        "triple" => settings.options.target.triple.as_ref().and_then(Triple::misspelling),
        "backend" if !defaults.options().no_backend => {
            let error = Program::find_backend(settings.options.backend.as_deref()?).err()?;
            let (ToolError::Missing { cause, .. } | ToolError::Unusable { cause, .. }) = error;
            Some(cause)
        }
        _ => None,
    }
}
