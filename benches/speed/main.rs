//! Prints the tables of `docs/performance.md`. An argument picks one: `server`, `explorer`,
//! `growth` or `memory`.

#[path = "../../tests/it/support/editor.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod editor;
mod modules;

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use ratatui::crossterm::event::{Event, KeyCode};
use serde_json::{Value, json};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Document, Engine, Language, Options, Program};
use spirv_lens_tui::App;

use self::editor::Editor;

const EDITS: usize = 50;

fn lens() -> Command {
    Command::new(env!("CARGO_BIN_EXE_spirv-lens"))
}

fn main() {
    let tables: [(&str, fn()); 4] =
        [("server", server), ("explorer", explorer), ("growth", growth), ("memory", memory)];
    let chosen = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    tables
        .into_iter()
        .filter(|(name, _)| chosen.as_deref().is_none_or(|chosen| chosen == *name))
        .for_each(|(_, table)| table());
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

/// The value that this many in ten of `count` runs stay under.
fn quantile(count: usize, tenths: usize, run: impl FnMut(usize) -> f64) -> f64 {
    let mut times: Vec<f64> = (0..count).map(run).collect();
    times.sort_by(f64::total_cmp);
    times[(count * tenths).div_ceil(10) - 1]
}

fn command_time(command: &mut Command, runs: usize) -> f64 {
    quantile(runs, 5, |_| {
        milliseconds(|| {
            assert!(
                command
                    .stdout(Stdio::null())
                    .status()
                    .is_ok_and(|status| status.code().is_some_and(|code| code < 2))
            )
        })
    })
}

fn megabytes(editor: &Editor, field: &str) -> String {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", editor.server.id())).unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix(field)?.trim_end_matches("kB").trim().parse::<u64>().ok()
    });
    kilobytes.map_or("?".to_owned(), |kilobytes| (kilobytes >> 10).to_string())
}

/// A document in which lines are inserted before a `return`, and taken out again.
struct Session {
    editor: Editor,
    spots: Vec<usize>,
    is_ir: bool,
}

impl Session {
    /// With the time from opening it to the first hover.
    fn open(text: &str, is_ir: bool) -> (Self, f64) {
        let spots = text
            .lines()
            .enumerate()
            .filter(|(_, line)| matches!(line.trim(), "ret void" | "OpReturn"))
            .map(|(number, _)| number)
            .collect();
        let mut session =
            Self { editor: Editor::with_settings(json!({"timeout": 600})), spots, is_ir };
        let time = milliseconds(|| {
            session.editor.open("untitled:1", if is_ir { "llvm" } else { "spvasm" }, text);
            assert!(
                session.ask("textDocument/hover", session.spots[0] - 2).contains("float") || !is_ir
            );
        });
        (session, time)
    }

    fn ask(&mut self, method: &str, line: usize) -> String {
        self.editor
            .request(method, json!({"textDocument": {"uri": "untitled:1"}, "position": {"line": line, "character": 3}}))
            .to_string()
    }

    fn change(&mut self, lines: std::ops::Range<usize>, text: &str) {
        self.editor.version += 1;
        let range = json!({"start": {"line": lines.start, "character": 0}, "end": {"line": lines.end, "character": 0}});
        self.editor.notify("textDocument/didChange", json!({"textDocument": {"uri": "untitled:1", "version": self.editor.version}, "contentChanges": [{"range": range, "text": text}]}));
    }

    /// The time from an edit to an answer that shows it.
    fn timed(&mut self, round: usize, text: &str, answer: impl Fn(&mut Self, usize)) -> f64 {
        let line = self.spots[round * 7919 % self.spots.len()];
        let time = milliseconds(|| {
            self.change(line..line, text);
            answer(self, line);
        });
        self.change(line..line + text.lines().count(), "");
        // The next edit starts from a server that has dealt with this one.
        self.ask("textDocument/hover", line - 2);
        self.editor.unread.clear();
        time
    }

    fn until_hover(&mut self, round: usize) -> f64 {
        let text = if self.is_ir {
            format!("  %probe{round} = alloca [{round} x i32]\n")
        } else {
            format!("  %probe{round} = OpUndef %f32\n")
        };
        self.timed(round, &text, |session, line| {
            assert!(session.ask("textDocument/hover", line).contains(&format!("%probe{round}")))
        })
    }

    fn until_diagnostic(&mut self, round: usize) -> f64 {
        let text =
            if self.is_ir { "  store i32 0, ptr %nothing\n" } else { "  OpStore %nothing %zero\n" };
        self.timed(round, text, |session, line| {
            drop(session.editor.diagnostics(|found: &[Value]| {
                found.iter().any(|each| each["range"]["start"]["line"] == line)
            }))
        })
    }

    fn until_spirv(&mut self, round: usize) -> f64 {
        let text = format!("  store volatile i32 7{round}001, ptr addrspace(1) %data\n");
        self.timed(round, &text, |session, line| {
            assert!(session.ask("spirvLens/diff", line).contains(&format!("7{round}001")))
        })
    }
}

fn server() {
    println!(
        "| File | Reference | Open to hover | Edit to hover | Edit to diagnostic | Edit to SPIR-V | `check --no-backend` | Memory, MB |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    let (engine, folder) = (Engine::new(Options::default()), tempfile::tempdir().unwrap());
    let parsers = [
        engine.compiler().unwrap().companion("llvm-as").unwrap(),
        engine.tool(Program::SpirvAs).unwrap().clone(),
    ];
    for (extension, generate, parser) in [
        ("ll", modules::ir as fn(usize, usize) -> String, &parsers[0]),
        ("spvasm", modules::assembly, &parsers[1]),
    ] {
        for (name, functions, lines) in [
            ("1,000 lines", 10, 100),
            ("100,000 lines", 1000, 100),
            ("1,000,000 lines", 10_000, 100),
            ("one function of 10,000", 1, 10_000),
        ] {
            let (text, path, is_ir) = (
                generate(functions, lines),
                folder.path().join(format!("module.{extension}")),
                extension == "ll",
            );
            std::fs::write(&path, &text).unwrap();
            let reference =
                command_time(Command::new(&parser.path).arg(&path).args(["-o", "-"]), 3);
            let (check, open) = (
                command_time(lens().args(["check", "--no-backend"]).arg(&path), 3),
                quantile(3, 5, |_| Session::open(&text, is_ir).1),
            );
            let mut session = Session::open(&text, is_ir).0;
            let (hover, diagnostic) = (
                quantile(EDITS, 9, |round| session.until_hover(round)),
                quantile(EDITS, 9, |round| session.until_diagnostic(round)),
            );
            let spirv = if is_ir {
                format!(
                    "{:.0}",
                    quantile(if functions > 1 { 10 } else { 2 }, 9, |round| session
                        .until_spirv(round))
                )
            } else {
                String::new()
            };
            println!(
                "| `.{extension}`, {name} | {reference:.0} | {open:.0} | {hover:.1} | {diagnostic:.1} | {spirv} | {check:.0} | {} |",
                megabytes(&session.editor, "VmHWM:")
            );
        }
    }
}

fn explorer() {
    let (text, mut terminal) = (
        modules::ir(1100, 100),
        ratatui::Terminal::new(ratatui::backend::TestBackend::new(200, 60)).unwrap(),
    );
    let mut frame = |app: &mut App, event: Event| {
        app.update(event.into());
        terminal.draw(|frame| app.draw(frame)).unwrap();
    };
    let mut app = None;
    let first = milliseconds(|| {
        let analysis = Engine::new(Options::default())
            .analyze(Arc::new(Document::new(None, Language::Ir, &text)))
            .unwrap();
        frame(app.insert(App::showing(Arc::new(analysis))), Event::Resize(200, 60));
    });
    let mut app = app.unwrap();
    app.take_jobs()
        .into_iter()
        .for_each(|job| job.run(&Cancel::default(), |message| app.update(message)));
    let mut times: Vec<(f64, char)> = "jjjjlhG}{kkkgZjjZrw/k1099\nf"
        .chars()
        .map(|key| {
            (
                milliseconds(|| {
                    frame(
                        &mut app,
                        Event::Key(
                            if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into(),
                        ),
                    )
                }),
                key,
            )
        })
        .collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, slowest) = (times[times.len() / 2].0, times[times.len() - 1]);
    println!(
        "\nThe explorer on 110,000 lines: first frame {first:.0} ms, a key {median:.1} ms, the slowest key ({:?}) {:.1} ms.",
        slowest.1, slowest.0
    );
}

fn growth() {
    println!("\n| Shape | 1× | 10× |\n|---|--:|--:|");
    let folder = tempfile::tempdir().unwrap();
    for (name, file, generate) in modules::EXTREMES {
        let path: &Path = &folder.path().join(file);
        let [small, large] = [1, 10].map(|scale| {
            let text = generate(scale);
            std::fs::write(path, &text).unwrap();
            let mut editor = Editor::with_settings(json!({"noBackend": true}));
            editor.open("untitled:1", if file.ends_with(".ll") { "llvm" } else { "spvasm" }, &text);
            editor.diagnostics(|_| true);
            format!(
                "{:.0} ms, {} MB",
                command_time(lens().args(["check", "--no-backend"]).arg(path), 3),
                megabytes(&editor, "VmHWM:")
            )
        });
        println!("| {name} | {small} | {large} |");
    }
}

fn memory() {
    let mut session = Session::open(&modules::ir(100, 100), true).0;
    let after = |thousand: usize| {
        for round in 0..500 {
            session.until_hover(thousand * 500 + round);
        }
        megabytes(&session.editor, "VmRSS:")
    };
    println!(
        "\nThe server's memory on 10,000 lines after each 1,000 edits, in MB: {}.",
        (0..10).map(after).collect::<Vec<_>>().join(", ")
    );
}
