//! Owns the terminal: reads its events, runs the jobs, watches the file, and puts everything back
//! at the end.

use std::io::{self, stdout};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Color;
use spirv_lens_base::{Cancel, STACK_BYTES};

use crate::app::{App, Request};
use crate::jobs::{Job, Message};

/// How long a job's answer may lie unseen.
const TICK: Duration = Duration::from_millis(20);
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

pub fn run(mut app: App, interrupt: &Cancel) -> io::Result<()> {
    let (mut screen, mut workers) = (Screen::open()?, Workers::new(interrupt));
    let (mut watch, has_colour) = (
        Watch { seen: stamps(&app), looked: Instant::now() },
        std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
    );
    let mut messages = vec![screen.size()?];
    while !interrupt.is_cancelled() {
        if !messages.is_empty() {
            messages.drain(..).for_each(|message| app.update(message));
            screen.0.draw(|frame| {
                app.draw(frame);
                frame
                    .buffer_mut()
                    .content
                    .iter_mut()
                    .filter(|_| !has_colour)
                    .for_each(|cell| cell.fg = Color::Reset);
            })?;
        }
        app.take_jobs().into_iter().try_for_each(|job| workers.start(job))?;
        match app.request.take() {
            Some(Request::Quit) => break,
            Some(Request::Edit(path, line)) => {
                drop(screen);
                edit(&path, line)
                    .unwrap_or_else(|error| app.say(format!("cannot run the editor: {error}")));
                screen = Screen::open()?;
                messages.push(screen.size()?);
            }
            None => {}
        }
        while event::poll(if messages.is_empty() { TICK } else { Duration::ZERO })? {
            messages.push(event::read()?.into());
        }
        messages.extend(
            workers
                .answers()?
                .into_iter()
                .chain(watch.has_changed(&app).then_some(Message::CHANGED)),
        );
    }
    Ok(())
}

/// The terminal while it is ours.
struct Screen(DefaultTerminal);

impl Screen {
    fn open() -> io::Result<Self> {
        let screen = Self(ratatui::try_init()?);
        execute!(stdout(), EnableMouseCapture)?;
        Ok(screen)
    }

    fn size(&self) -> io::Result<Message> {
        self.0.size().map(|size| Event::Resize(size.width, size.height).into())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // These fail only when the terminal is gone.
        let _ = execute!(stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

struct Workers {
    interrupt: Cancel,
    slots: [Cancel; Job::SLOTS],
    threads: Vec<JoinHandle<()>>,
    channel: (mpsc::Sender<Answer>, mpsc::Receiver<Answer>),
}

/// With the flag of its job, which may have been replaced since.
type Answer = (Cancel, Message);

impl Workers {
    fn new(interrupt: &Cancel) -> Self {
        Self {
            interrupt: interrupt.clone(),
            slots: Default::default(),
            threads: Vec::new(),
            channel: mpsc::channel(),
        }
    }

    fn start(&mut self, job: Job) -> io::Result<()> {
        let (cancel, sender) = (self.interrupt.child(), self.channel.0.clone());
        std::mem::replace(&mut self.slots[job.slot()], cancel.clone()).cancel();
        // Sending fails only when the explorer has ended.
        let work = move || job.run(&cancel, |message| drop(sender.send((cancel.clone(), message))));
        self.threads.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?);
        Ok(())
    }

    fn answers(&mut self) -> io::Result<Vec<Message>> {
        if self
            .threads
            .extract_if(.., |thread| thread.is_finished())
            .any(|thread| thread.join().is_err())
        {
            return Err(io::Error::other("an internal error has stopped the explorer"));
        }
        Ok(self
            .channel
            .1
            .try_iter()
            .filter(|(cancel, _)| !cancel.is_cancelled())
            .map(|(_, message)| message)
            .collect())
    }
}

impl Drop for Workers {
    /// Gives each thread that waits for a child process the time to end it.
    fn drop(&mut self) {
        self.slots.iter().for_each(Cancel::cancel);
        let started = Instant::now();
        while started.elapsed() < WATCH_INTERVAL
            && !self.threads.iter().all(JoinHandle::is_finished)
        {
            thread::sleep(TICK / 4);
        }
    }
}

type Stamp = (PathBuf, Option<(SystemTime, u64)>);

/// Looks at paths and not at open files, so an editor that replaces the file is noticed too.
struct Watch {
    seen: Vec<Stamp>,
    looked: Instant,
}

impl Watch {
    fn has_changed(&mut self, app: &App) -> bool {
        if self.looked.elapsed() < WATCH_INTERVAL {
            return false;
        }
        let before =
            std::mem::replace(self, Self { seen: stamps(app), looked: Instant::now() }).seen;
        // A file that is gone is about to be replaced.
        self.seen.first().is_some_and(|file| file.1.is_some())
            && self
                .seen
                .iter()
                .any(|now| before.iter().any(|then| then.0 == now.0 && then.1 != now.1))
    }
}

/// The file, each place where its configuration may be, and the compiler.
fn stamps(app: &App) -> Vec<Stamp> {
    let Some(path) = app.path().and_then(|path| std::path::absolute(path).ok()) else {
        return Vec::new();
    };
    let configurations =
        path.ancestors().skip(1).map(|folder| folder.join(spirv_lens_engine::CONFIG_FILE));
    let all = [path.clone()]
        .into_iter()
        .chain(configurations)
        .chain(app.engine.compiler_if_found().map(|tool| tool.path.clone()));
    all.map(|path| {
        (
            path.clone(),
            path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len()))),
        )
    })
    .collect()
}

fn edit(path: &Path, line: u32) -> io::Result<()> {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let words =
        shlex::split(chosen.as_deref().unwrap_or(if cfg!(windows) { "notepad" } else { "vi" }))
            .unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| io::Error::other("$EDITOR is no command"))?;
    // An absolute path cannot be taken for a flag or for an editor's command.
    let (mut command, path) = (Command::new(program), std::path::absolute(path)?);
    command.args(arguments);
    match Path::new(program).file_stem().and_then(|name| name.to_str()) {
        Some("code" | "codium" | "cursor") => {
            command.arg("--goto").arg(format!("{}:{line}", path.display()))
        }
        Some("subl" | "zed") => command.arg(format!("{}:{line}", path.display())),
        Some("notepad") => command.arg(path),
        _ => command.arg(format!("+{line}")).arg(path),
    };
    command.status().map(drop)
}
