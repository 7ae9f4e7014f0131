//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{Folder, llc, output_of};

const SAXPY: &str = include_str!("../../../samples/saxpy.ll");

struct Session {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Session {
    fn start(path: &str, variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize { rows: 40, cols: 150, ..PtySize::default() })
            .unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_spirv-lens"));
        command.args(["explore", path]);
        command.env("SPIRV_LENS_LLC", llc(22).path);
        command.env_remove("NO_COLOR");
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let (child, mut reader, (sender, output)) = (
            pair.slave.spawn_command(command).unwrap(),
            pair.master.try_clone_reader().unwrap(),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader
                .read(&mut bytes)
                .is_ok_and(|length| length > 0 && sender.send(bytes[..length].to_vec()).is_ok())
            {
            }
        });
        Self {
            child,
            keys: pair.master.take_writer().unwrap(),
            output,
            parser: vt100::Parser::new(40, 150, 0),
            _master: pair.master,
        }
    }

    #[track_caller]
    fn wait(&mut self, condition: impl Fn(&vt100::Screen) -> bool) {
        while !condition(self.parser.screen()) {
            let bytes = self
                .output
                .recv_timeout(Duration::from_secs(120))
                .unwrap_or_else(|_| panic!("{}", self.parser.screen().contents()));
            self.parser.process(&bytes);
        }
    }

    #[track_caller]
    fn press(&mut self, keys: &str, expected: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self.wait(|screen| screen.contents().contains(expected));
    }

    fn has_colour(&self) -> bool {
        (0..40).any(|row| {
            (0..150).any(|column| {
                self.parser.screen().cell(row, column).unwrap().fgcolor() != vt100::Color::Default
            })
        })
    }

    fn ends_with(mut self, status: u32) {
        self.wait(|screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        assert_eq!(self.child.wait().unwrap().exit_code(), status);
    }
}

#[test]
fn it_follows_the_keys_a_replaced_file_and_the_editor() {
    let folder = Folder::new();
    let (path, editor) = (
        folder.file("a.ll", SAXPY),
        folder.script("editor", "[ \"$1\" = +17 ] && sed -i.old s/fdiv/fsub/ \"$2\""),
    );
    let mut session = Session::start(&path, &[("VISUAL", &editor)]);
    session.press("", "OpFMul");
    session.press("/fmul\r", "▶17");
    assert!(session.has_colour());
    std::fs::rename(folder.file("new", SAXPY.replace("fmul", "fdiv")), &path).unwrap();
    session.press("", "▶*  %scaled = OpFDiv");
    session.press("e", "OpFSub");
    session.press("p", "Passes of @saxpy");
    session.press("q", "");
    session.ends_with(0);
}

#[test]
fn it_never_waits_for_llc_and_a_signal_restores_the_terminal() {
    let folder = Folder::new();
    let mut session = Session::start(
        &folder.file("a.ll", SAXPY),
        &[("SPIRV_LENS_LLC", &folder.llc_that("fmul", "exec sleep 600")), ("NO_COLOR", "1")],
    );
    session.press("", "Compiling…");
    session.press("?", "inserted by the backend");
    assert!(!session.has_colour());
    output_of("kill", &[&session.child.process_id().unwrap().to_string()], "");
    session.ends_with(130);
}
