//! The setting `log`.

use serde_json::{Value, json};

use crate::support::editor::Editor;
use crate::support::{Folder, lens};

/// A server that runs no tool, and logs to a file.
struct Logged {
    editor: Editor,
    path: String,
    _folder: Folder,
}

impl Logged {
    fn start(variable: &str, setting: &str) -> Self {
        let folder = Folder::new();
        let path = folder.file("log", "");
        let mut command = lens();
        command.env("SPIRV_LENS_LOG", variable).env("SPIRV_LENS_LOG_FILE", &path);
        let settings = json!({"log": setting, "noBackend": true});
        let parameters = json!({"capabilities": {}, "initializationOptions": settings});
        Self { editor: Editor::start_as(&mut command, parameters), path, _folder: folder }
    }

    fn set(&mut self, level: &str) {
        let settings = json!({"spirvLens": {"log": level, "noBackend": true}});
        self.editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    }

    /// Whether a request that fails now gets a line, as it does at the level `debug`.
    fn logs_a_failure(&mut self) -> bool {
        let before = self.failures();
        let id = self.editor.ask("spirvLens/explain", json!({"code": "no/such-rule"}));
        self.editor.response(id);
        self.failures() > before
    }

    fn failures(&self) -> usize {
        std::fs::read_to_string(&self.path).unwrap().matches("spirvLens/explain failed").count()
    }
}

#[test]
fn the_setting_turns_it_on_and_off_without_a_restart() {
    let mut server = Logged::start("", "off");
    assert!(!server.logs_a_failure());
    for (level, is_logged) in [("debug", true), ("info", false), ("debug", true), ("off", false)] {
        server.set(level);
        assert_eq!(server.logs_a_failure(), is_logged, "at {level}");
    }
}

#[test]
fn the_more_detailed_of_the_setting_and_the_variable_wins() {
    assert!(Logged::start("debug", "off").logs_a_failure());
    assert!(Logged::start("info", "debug").logs_a_failure());
}

#[test]
fn a_wrong_level_is_said_and_costs_no_other_setting() {
    let mut editor = Editor::with_settings(json!({"log": "loud", "noBackend": true}));
    let shown = editor.wait(|message: &Value| message["method"] == "window/showMessage");
    assert_eq!(
        shown["params"]["message"],
        "spirv-lens: the setting `log` is `loud`, but must be `off`, `info` or `debug`"
    );
    editor.open("untitled:1", "llvm", "");
    assert_eq!(editor.wait_for_backend()["state"], "off");
}
