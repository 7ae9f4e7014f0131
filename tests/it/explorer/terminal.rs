//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{Folder, llc, output_of};

const SAXPY: &str = include_str!("../../../samples/saxpy.ll");
const ROWS: u16 = 40;
const COLUMNS: u16 = 150;
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

struct Session {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Session {
    fn start(path: &str, variables: &[(&str, &str)]) -> Self {
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_spirv-lens"));
        command.args(["explore", path]);
        command.env("SPIRV_LENS_LLC", llc(22).path);
        command.env_remove("NO_COLOR");
        for (name, value) in variables {
            command.env(name, value);
        }
        let size = PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() };
        let terminal = native_pty_system().openpty(size).unwrap();
        Self {
            child: terminal.slave.spawn_command(command).unwrap(),
            keys: terminal.master.take_writer().unwrap(),
            output: read_in_background(terminal.master.try_clone_reader().unwrap()),
            parser: vt100::Parser::new(ROWS, COLUMNS, 0),
            _master: terminal.master,
        }
    }

    #[track_caller]
    fn wait(&mut self, condition: impl Fn(&vt100::Screen) -> bool) {
        while !condition(self.parser.screen()) {
            let Ok(bytes) = self.output.recv_timeout(LONGEST_SILENCE) else {
                panic!("{}", self.parser.screen().contents());
            };
            self.parser.process(&bytes);
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait(|screen| screen.contents().contains(text));
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn has_colour(&self) -> bool {
        let screen = self.parser.screen();
        let mut cells =
            (0..ROWS).flat_map(|row| (0..COLUMNS).filter_map(move |col| screen.cell(row, col)));
        cells.any(|cell| cell.fgcolor() != vt100::Color::Default)
    }

    /// Also asserts that the terminal is left as it was found.
    #[track_caller]
    fn ends_with(mut self, status: u32) {
        self.wait(|screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        assert_eq!(self.child.wait().unwrap().exit_code(), status);
    }
}

/// A channel can be waited on with a time limit, and a terminal cannot.
fn read_in_background(mut reader: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(length @ 1..) = reader.read(&mut bytes) {
            if sender.send(bytes[..length].to_vec()).is_err() {
                return;
            }
        }
    });
    receiver
}

#[test]
fn it_follows_the_keys_a_replaced_file_and_the_editor() {
    let folder = Folder::new();
    let path = folder.file("a.ll", SAXPY);
    let editor = folder.script("editor", "[ \"$1\" = +17 ] && sed -i.old s/fdiv/fsub/ \"$2\"");
    let mut session = Session::start(&path, &[("VISUAL", &editor)]);
    session.wait_for("OpFMul");
    session.press("/fmul\r").wait_for("▶17");
    assert!(session.has_colour());
    std::fs::rename(folder.file("new", SAXPY.replace("fmul", "fdiv")), &path).unwrap();
    session.wait_for("▶*  %scaled = OpFDiv");
    session.press("e").wait_for("OpFSub");
    session.press("p").wait_for("Passes of @saxpy");
    session.press("q");
    session.ends_with(0);
}

#[test]
fn it_never_waits_for_llc_and_a_signal_restores_the_terminal() {
    let folder = Folder::new();
    let path = folder.file("a.ll", SAXPY);
    let hanging_llc = folder.llc_that("fmul", "exec sleep 600");
    let mut session = Session::start(&path, &[("SPIRV_LENS_LLC", &hanging_llc), ("NO_COLOR", "1")]);
    session.wait_for("Compiling…");
    session.press("?").wait_for("inserted by the backend");
    assert!(!session.has_colour());
    output_of("kill", &[&session.child.process_id().unwrap().to_string()], "");
    session.ends_with(130);
}
