//! A document in the server, in which lines are inserted before a `return` and taken out again.

use std::ops::Range;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::measure::milliseconds;
use crate::modules::Form;

pub const URI: &str = "untitled:1";

/// A prime, so that edits jump about the file and come to every place.
const STRIDE: usize = 7919;

pub struct Session {
    pub editor: Editor,
    /// The time from opening the document to the first hover.
    pub opening_time: f64,
    /// The lines of the `return`s, from 0.
    returns: Vec<usize>,
    form: Form,
}

impl Session {
    pub fn open(text: &str, form: Form) -> Self {
        let mut returns = Vec::new();
        for (number, line) in text.lines().enumerate() {
            if matches!(line.trim(), "ret void" | "OpReturn") {
                returns.push(number);
            }
        }
        let editor = Editor::with_settings(json!({"timeout": 600}));
        let mut session = Self { editor, opening_time: 0.0, returns, form };
        session.opening_time = milliseconds(|| {
            session.editor.open(URI, form.language_id(), text);
            let hover = session.hover_above(session.returns[0]);
            if form == Form::Ir {
                assert!(hover.contains("float"));
            }
        });
        session
    }

    pub fn time_to_hover(&mut self, round: usize) -> f64 {
        let name = format!("%probe{round}");
        let text = match self.form {
            Form::Ir => format!("  {name} = alloca [{round} x i32]\n"),
            Form::Assembly => format!("  {name} = OpUndef %f32\n"),
        };
        self.time_edit(round, &text, |session, line| {
            assert!(session.ask("textDocument/hover", line).contains(&name));
        })
    }

    pub fn time_to_diagnostic(&mut self, round: usize) -> f64 {
        let text = match self.form {
            Form::Ir => "  store i32 0, ptr %nothing\n",
            Form::Assembly => "  OpStore %nothing %zero\n",
        };
        self.time_edit(round, text, |session, line| {
            let is_on_line = |diagnostic: &Value| diagnostic["range"]["start"]["line"] == line;
            session.editor.diagnostics(|found| found.iter().any(is_on_line));
        })
    }

    pub fn time_to_spirv(&mut self, round: usize) -> f64 {
        // A number that the module does not have, so that no cache knows the answer.
        let number = format!("7{round}001");
        let text = format!("  store volatile i32 {number}, ptr addrspace(1) %data\n");
        self.time_edit(round, &text, |session, line| {
            assert!(session.ask("spirvLens/diff", line).contains(&number));
        })
    }

    /// The time from inserting `text` until `wait`, which is given its line, has seen an answer
    /// that shows it.
    fn time_edit(&mut self, round: usize, text: &str, wait: impl Fn(&mut Self, usize)) -> f64 {
        let line = self.returns[round * STRIDE % self.returns.len()];
        let time = milliseconds(|| {
            self.replace(line..line, text);
            wait(self, line);
        });
        self.replace(line..line + text.lines().count(), "");
        // The next edit starts from a server that has dealt with this one.
        self.hover_above(line);
        self.editor.unread.clear();
        time
    }

    /// Two lines above each `return`, a value is defined.
    fn hover_above(&mut self, return_line: usize) -> String {
        self.ask("textDocument/hover", return_line - 2)
    }

    fn ask(&mut self, method: &str, line: usize) -> String {
        let position = json!({"line": line, "character": 3});
        let parameters = json!({"textDocument": {"uri": URI}, "position": position});
        self.editor.request(method, parameters).to_string()
    }

    fn replace(&mut self, lines: Range<usize>, text: &str) {
        self.editor.version += 1;
        let range = json!({
            "start": {"line": lines.start, "character": 0},
            "end": {"line": lines.end, "character": 0},
        });
        let parameters = json!({
            "textDocument": {"uri": URI, "version": self.editor.version},
            "contentChanges": [{"range": range, "text": text}],
        });
        self.editor.notify("textDocument/didChange", parameters);
    }
}
