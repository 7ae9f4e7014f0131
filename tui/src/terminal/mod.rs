//! The event loop. It owns the terminal, runs the jobs and watches the file.

mod editor;
mod screen;
mod watch;
mod workers;

use std::io;
use std::time::Duration;

use ratatui::crossterm::event;
use spirv_lens_base::Cancel;

use crate::app::App;
use crate::jobs::Message;
use crate::model::Request;
use screen::Screen;
use watch::Watch;
use workers::Workers;

/// How long the loop waits for a key before it looks for the results of jobs.
const TICK: Duration = Duration::from_millis(20);

/// Runs the explorer in this process's terminal, until the user quits or `interrupt` is cancelled.
pub fn run(mut app: App, interrupt: &Cancel) -> io::Result<()> {
    let mut screen = Screen::open()?;
    let mut workers = Workers::new(interrupt);
    let mut watch = Watch::new(&app.model);
    let mut messages = vec![screen.resize_message()?];
    while !interrupt.is_cancelled() {
        if !messages.is_empty() {
            for message in messages.drain(..) {
                app.update(message);
            }
            screen.draw(&app)?;
        }
        for job in app.take_jobs() {
            workers.start(job)?;
        }
        match app.model.request.take() {
            Some(Request::Quit) => break,
            Some(Request::Edit { path, line }) => {
                // The editor needs the terminal to itself.
                drop(screen);
                if let Err(error) = editor::run(&path, line) {
                    app.model.say(format!("cannot run the editor: {error}"));
                }
                screen = Screen::open()?;
                messages.push(screen.resize_message()?);
            }
            None => {}
        }
        read_events(&mut messages)?;
        messages.extend(workers.take_messages());
        if watch.has_changed(&app.model) {
            messages.push(Message::CHANGED);
        }
    }
    Ok(())
}

/// Adds the terminal's pending events. If there is no message at all, waits a tick for one.
fn read_events(messages: &mut Vec<Message>) -> io::Result<()> {
    loop {
        let timeout = if messages.is_empty() { TICK } else { Duration::ZERO };
        if !event::poll(timeout)? {
            return Ok(());
        }
        messages.push(event::read()?.into());
    }
}
