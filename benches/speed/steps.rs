//! How soon the explorer draws the frame after a step of a run.

use std::path::Path;
use std::sync::Arc;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Document, Engine, Language, Options};
use spirv_lens_tui::App;

use crate::measure::milliseconds;
use crate::modules;

const SIZE: (u16, u16) = (200, 60);
/// The run starts, and its first buffer is watched.
const SETUP: &str = "vW\n";
const STEPS: &str = "sssss..+)ssSlsssS,(hu-";
const ROUNDS: usize = 50;

/// On a generated kernel, and on each file that is named after the table's name.
pub fn print_times() {
    let engine = Engine::new(Options::default());
    println!("\n| A step in the explorer | Median | Slowest |\n|---|--:|--:|");
    let generated = Document::new(None, Language::Ir, &modules::ir(1, 2000));
    print_row("A kernel of 2,000 lines", &engine, generated);
    for name in std::env::args().filter(|argument| argument.ends_with(".ll")) {
        print_row(&name, &engine, engine.open(Path::new(&name)).unwrap());
    }
}

fn print_row(name: &str, engine: &Arc<Engine>, document: Document) {
    let mut terminal = Terminal::new(TestBackend::new(SIZE.0, SIZE.1)).unwrap();
    let mut app = App::showing(Arc::new(engine.analyze(Arc::new(document)).unwrap()));
    app.update(Event::Resize(SIZE.0, SIZE.1).into());
    for key in SETUP.chars() {
        run_jobs(&mut app);
        press(&mut app, key);
    }

    let mut times = Vec::new();
    for key in STEPS.repeat(ROUNDS).chars() {
        times.push(milliseconds(|| {
            press(&mut app, key);
            terminal.draw(|frame| app.draw(frame)).unwrap();
        }));
    }
    assert!(terminal.backend().to_string().contains(" step "), "{name} does not run");
    times.sort_by(f64::total_cmp);
    println!("| {name} | {:.1} | {:.1} |", times[times.len() / 2], times[times.len() - 1]);
}

fn press(app: &mut App, key: char) {
    let code = if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
    app.update(Event::Key(code.into()).into());
}

fn run_jobs(app: &mut App) {
    for job in app.take_jobs() {
        job.run(&Cancel::default(), |message| app.update(message));
    }
}
