//! Whole screens of the explorer. `UPDATE_EXPECT=1` writes them anew.

mod terminal;

use std::path::Path;
use std::sync::Arc;

use expect_test::expect_file;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Engine, Options};
use spirv_lens_tui::{App, Message};

use crate::support::{Folder, files_in, llc, root, validator};

struct Explorer {
    app: App,
    size: (u16, u16),
}

fn options() -> Options {
    Options { llc: Some(llc(22).path), ..Options::default() }
}

impl Explorer {
    fn new(app: App, size: (u16, u16)) -> Self {
        let mut explorer = Self { app, size };
        explorer.send(Event::Resize(size.0, size.1).into());
        explorer
    }

    fn open(path: impl AsRef<Path>, size: (u16, u16), options: Options) -> Self {
        let (engine, path) = (Engine::new(options), root().join(path));
        let document = engine.open(&path).unwrap();
        Self::new(App::showing(Arc::new(engine.analyze(Arc::new(document)).unwrap())), size)
    }

    /// And runs the jobs that follow, to their end.
    fn send(&mut self, message: Message) {
        self.app.update(message);
        for job in self.app.take_jobs() {
            job.run(&Cancel::default(), |message| self.send(message));
        }
    }

    /// `\n` is Enter, `\x1B` Escape, and `\x08` Backspace.
    fn keys(&mut self, keys: &str) -> &mut Self {
        let code = |key: char| match key {
            '\n' => KeyCode::Enter,
            '\x1B' => KeyCode::Esc,
            '\x08' => KeyCode::Backspace,
            other => KeyCode::Char(other),
        };
        keys.chars().for_each(|key| self.send(Event::Key(code(key).into()).into()));
        self
    }

    fn screen(&self) -> String {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        let cells = terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.content.clone();
        let rows = cells.chunks(self.size.0.max(1).into()).map(|row| {
            row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
        });
        let masked = |version: String| version.replace(|digit: char| digit.is_ascii_digit(), "#");
        [llc(22), validator()].iter().fold(rows.collect(), |screen: String, tool| {
            screen.replace(&tool.version.to_string(), &masked(tool.version.to_string()))
        })
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        assert!(self.screen().contains(text), "no `{text}` in\n{}", self.screen());
    }
}

fn sample(name: &str, size: (u16, u16)) -> Explorer {
    Explorer::open(format!("samples/{name}"), size, options())
}

#[test]
fn each_view() {
    for (name, file, size, keys) in [
        ("side-by-side", "tour/1-pointer-deduction.ll", (150, 34), "/store i32\n"),
        ("stacked", "saxpy.ll", (80, 24), "/%px =\n"),
        ("capability", "saxpy.ll", (150, 34), "l/Int64\n"),
        ("raw-ids", "saxpy.ll", (80, 24), "jjlr"),
        ("passes", "saxpy.ll", (150, 34), "/%px =\npl"),
        ("passes-narrow", "saxpy.ll", (80, 24), "/%px =\npllz"),
        ("passes-crash", "broken/shader-crash.ll", (150, 34), "p"),
        ("faults", "broken/three-faults.ll", (150, 34), "]"),
        ("problems", "broken/three-faults.ll", (80, 24), "dj"),
        ("functions", "broken/three-faults.ll", (80, 24), "f/as"),
        ("explain", "broken/constant-to-generic.ll", (80, 24), "E"),
        ("assembly", "broken/three-faults.spvasm", (100, 30), "]"),
        ("triples", "saxpy.ll", (80, 24), "t"),
        ("help", "saxpy.ll", (100, 64), "?"),
    ] {
        expect_file![format!("screens/{name}.txt")]
            .assert_eq(&sample(file, size).keys(keys).screen());
    }
}

#[test]
fn without_a_backend_the_built_in_findings_show() {
    let explorer = Explorer::open(
        "samples/broken/constant-to-generic.ll",
        (150, 24),
        Options { no_backend: true, ..Options::default() },
    );
    expect_file!["screens/no-backend.txt"].assert_eq(&explorer.screen());
}

#[test]
fn a_folder_opens_a_picker() {
    let files = files_in("samples")
        .into_iter()
        .map(|path| path.strip_prefix(root()).unwrap().to_owned())
        .collect();
    let mut explorer = Explorer::new(App::choosing(Engine::new(options()), files), (80, 12));
    expect_file!["screens/picker.txt"].assert_eq(&explorer.screen());
    explorer.keys("/sax\n").shows("OpFunction");
}

#[test]
fn backends_are_compared_and_chosen() {
    let mut explorer =
        Explorer::open("tests/cases/cast-llvm-used-constant.ll", (150, 30), options());
    let screen = explorer.keys("c").screen();
    assert!(
        screen.lines().any(|line| line.contains("clang 23") && line.contains("valid"))
            && screen.contains("fails"),
        "{screen}"
    );
    explorer.keys("\x1BB/clang 23\n").shows("OpFunction");
}

#[test]
fn the_target_changes_in_place_and_shows_in_the_command() {
    let mut explorer = sample("tour/6-capabilities.ll", (200, 30));
    explorer.keys("x").shows("extensions: +SPV_EXT_shader_atomic_float_add");
    explorer.keys("\n").shows("✓ valid");
    explorer
        .keys("Ot/spirv32\n!")
        .shows("-mtriple=spirv32 -O1 --spirv-ext=+SPV_EXT_shader_atomic_float_add");
}

#[test]
fn a_reload_keeps_the_place_and_marks_only_what_changed() {
    let (folder, text) = (Folder::new(), include_str!("../../../samples/saxpy.ll"));
    let mut explorer = Explorer::open(folder.file("a.ll", text), (170, 50), options());
    explorer.keys("/store\n");
    folder.file(
        "a.ll",
        text.replace("  %vy =", "  %extra = load volatile float, ptr addrspace(1) %px\n  %vy ="),
    );
    explorer.send(Message::CHANGED);
    explorer.shows("▶20    store");
    let screen = explorer.screen();
    let marked: Vec<&str> =
        screen.lines().filter(|line| line.contains("│ *") && !line.contains("names")).collect();
    assert!(marked.len() == 1 && marked[0].contains("%extra = OpLoad"), "{screen}");
}

#[test]
fn definitions_and_the_way_back() {
    let mut explorer = sample("saxpy.ll", (170, 50));
    explorer.keys("/fadd\nwww\n").shows("▶16");
    explorer.keys("\x08").shows("▶18");
    explorer.keys("l\n").shows("▶   %f32 = OpTypeFloat 32");
}

#[test]
fn the_mouse_picks_a_row_and_opens_a_fold() {
    let mut explorer = sample("saxpy.ll", (170, 50));
    let mut click = |text: &str| {
        let (row, line) = explorer
            .screen()
            .lines()
            .map(str::to_owned)
            .enumerate()
            .find(|(_, line)| line.contains(text))
            .unwrap();
        let column = line[..line.find(text).unwrap()].chars().count() as u16;
        explorer.send(
            Event::Mouse(MouseEvent {
                kind: MouseEventKind::Down(MouseButton::Left),
                column,
                row: row as u16,
                modifiers: KeyModifiers::NONE,
            })
            .into(),
        );
        explorer.screen()
    };
    assert!(click("OpFMul").contains("▶17"));
    assert!(click("capabilities and").contains("OpMemoryModel"));
}

#[test]
fn no_size_and_no_key_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    let folder = Folder::new();
    for path in [
        "samples/saxpy.ll",
        "samples/blur.spvasm",
        "samples/broken/shader-crash.ll",
        &folder.file("empty.ll", ""),
        &folder.file("odd.ll", "é😀\t\"\n\n@"),
    ] {
        let mut explorer = Explorer::open(path, (80, 24), options());
        for _ in 0..400 {
            explorer.size = if rng.bool() {
                (rng.u16(..12), rng.u16(..12))
            } else {
                (rng.u16(..220), rng.u16(..70))
            };
            explorer.send(Event::Resize(explorer.size.0, explorer.size.1).into());
            let (kind, column, row) =
                (MouseEventKind::Down(MouseButton::Left), rng.u16(..200), rng.u16(..40));
            explorer.send(
                Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
                    .into(),
            );
            let key = rng
                .choice(
                    "jjkgGhllHLwb\n\n\x08/nN][}{dfpEzZri?\x1B\x1B\x1B".chars().collect::<Vec<_>>(),
                )
                .unwrap();
            assert!(
                explorer.keys(&key.to_string()).screen().lines().count() <= explorer.size.1.into()
            );
        }
    }
}
