//! The explorer in this process, with no terminal and no threads.

use std::path::Path;
use std::sync::Arc;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Engine, Options, SourceLanguage, read_source};
use spirv_lens_tui::{App, Message};

use crate::support::{llc, validator};

/// Columns and rows.
pub type Size = (u16, u16);

pub struct Explorer {
    app: App,
    size: Size,
    /// Those of the tools, which differ between machines and are masked on the screen.
    versions: Vec<String>,
}

pub fn with_llc() -> Options {
    Options { llc: Some(llc(22).path), ..Options::default() }
}

impl Explorer {
    pub fn sample(name: &str, size: Size) -> Self {
        Self::open(format!("samples/{name}"), size, with_llc())
    }

    pub fn open(path: impl AsRef<Path>, size: Size, options: Options) -> Self {
        let engine = Engine::new(options);
        // A relative path stays so, since the IR of a source has it.
        let path = path.as_ref();
        let document = match SourceLanguage::of_path(path) {
            Some(language) => {
                let text = read_source(path).unwrap();
                engine.compile_source(path, language, &text, &Cancel::default()).unwrap()
            }
            None => engine.open(path).unwrap(),
        };
        let analysis = engine.analyze(Arc::new(document)).unwrap();
        Self::new(App::showing(Arc::new(analysis)), &engine, size)
    }

    pub fn new(app: App, engine: &Engine, size: Size) -> Self {
        let mut versions = Vec::new();
        if !engine.options().no_backend {
            versions.extend([llc(22), validator()].map(|tool| tool.version.to_string()));
        }
        let mut explorer = Self { app, size, versions };
        explorer.resize(size);
        explorer
    }

    /// Also runs the jobs that follow, to their end.
    pub fn send(&mut self, message: Message) {
        self.app.update(message);
        for job in self.app.take_jobs() {
            job.run(&Cancel::default(), |message| self.send(message));
        }
    }

    /// Reads the file again, and gives the screen after each result that the check sends.
    pub fn screens_of_reloading(&mut self) -> Vec<String> {
        self.app.update(Message::CHANGED);
        let mut screens = Vec::new();
        for job in self.app.take_jobs() {
            job.run(&Cancel::default(), |message| {
                self.send(message);
                screens.push(self.screen());
            });
        }
        screens
    }

    pub fn resize(&mut self, (columns, rows): Size) {
        self.size = (columns, rows);
        self.send(Event::Resize(columns, rows).into());
    }

    /// `\n` is Enter, `\x1B` Escape, and `\x08` Backspace.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\x1B' => KeyCode::Esc,
                '\x08' => KeyCode::Backspace,
                other => KeyCode::Char(other),
            };
            self.send(Event::Key(code.into()).into());
        }
        self
    }

    pub fn click_at(&mut self, column: u16, row: u16) {
        let kind = MouseEventKind::Down(MouseButton::Left);
        let event = MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE };
        self.send(Event::Mouse(event).into());
    }

    /// Clicks where the screen first has `text`.
    #[track_caller]
    pub fn click_on(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        for (row, line) in screen.lines().enumerate() {
            if let Some((before, _)) = line.split_once(text) {
                self.click_at(before.chars().count() as u16, row as u16);
                return self;
            }
        }
        panic!("no `{text}` in\n{screen}");
    }

    pub fn screen(&self) -> String {
        let (columns, rows) = self.size;
        let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
        let frame = terminal.draw(|frame| self.app.draw(frame)).unwrap();
        let mut screen = String::new();
        for row in frame.buffer.content.chunks(columns.max(1).into()) {
            let line: String = row.iter().map(|cell| cell.symbol()).collect();
            screen += line.trim_end();
            screen += "\n";
        }
        for version in &self.versions {
            let masked = version.replace(|each: char| each.is_ascii_digit(), "#");
            screen = screen.replace(version, &masked);
        }
        screen
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        let screen = self.screen();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
    }
}
