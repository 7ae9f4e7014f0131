//! How soon the explorer draws its first frame, and the frame after a key.

use std::sync::Arc;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Document, Engine, Language, Options};
use spirv_lens_tui::App;

use crate::measure::milliseconds;
use crate::modules;

const WIDTH: u16 = 200;
const HEIGHT: u16 = 60;
const KEYS: &str = "jjjjlhG}{kkkgZjjZrw/k1099\nf";

pub fn print_times() {
    let text = modules::ir(1100, 100);
    let mut terminal = Terminal::new(TestBackend::new(WIDTH, HEIGHT)).unwrap();
    let mut frame = |app: &mut App, event: Event| {
        app.update(event.into());
        terminal.draw(|frame| app.draw(frame)).unwrap();
    };

    let mut app = None;
    let first = milliseconds(|| frame(app.insert(open(&text)), Event::Resize(WIDTH, HEIGHT)));
    let mut app = app.unwrap();
    for job in app.take_jobs() {
        job.run(&Cancel::default(), |message| app.update(message));
    }

    let mut times = Vec::new();
    for key in KEYS.chars() {
        let code = if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        times.push((milliseconds(|| frame(&mut app, Event::Key(code.into()))), key));
    }
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, _) = times[times.len() / 2];
    let (slowest, slowest_key) = times[times.len() - 1];
    println!(
        "\nThe explorer on 110,000 lines: first frame {first:.0} ms, a key {median:.1} ms, \
         the slowest key ({slowest_key:?}) {slowest:.1} ms."
    );
}

fn open(text: &str) -> App {
    let document = Arc::new(Document::new(None, Language::Ir, text));
    let analysis = Engine::new(Options::default()).analyze(document).unwrap();
    App::showing(Arc::new(analysis))
}
