//! Takes over the terminal, and gives it back as it was.

use std::io::{self, stdout};
use std::panic;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, ThreadId};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::terminal::{EnterAlternateScreen, enable_raw_mode};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Color;
use ratatui::{DefaultTerminal, Terminal};

use crate::app::App;
use crate::jobs::Message;

/// The thread that draws, while the terminal is ours.
static OWNER: Mutex<Option<ThreadId>> = Mutex::new(None);
static PANIC_HOOK: Once = Once::new();

/// The terminal while it is ours. Dropping this restores it.
pub struct Screen {
    terminal: DefaultTerminal,
    has_colour: bool,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let screen = Self { terminal: Terminal::new(CrosstermBackend::new(stdout()))?, has_colour };
        PANIC_HOOK.call_once(install_panic_hook);
        *owner() = Some(thread::current().id());
        enable_raw_mode()?;
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(screen)
    }

    /// The message that tells the explorer the terminal's size.
    pub fn resize_message(&self) -> io::Result<Message> {
        let size = self.terminal.size()?;
        Ok(Event::Resize(size.width, size.height).into())
    }

    pub fn draw(&mut self, app: &App) -> io::Result<()> {
        self.terminal.draw(|frame| {
            app.draw(frame);
            if !self.has_colour {
                for cell in &mut frame.buffer_mut().content {
                    cell.fg = Color::Reset;
                }
            }
        })?;
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Does nothing the second time: leaving the alternate screen again would move the cursor back
/// over a panic's message.
fn restore() {
    if owner().take().is_none() {
        return;
    }
    // These fail only when the terminal is gone.
    let _ = execute!(stdout(), DisableMouseCapture, cursor::Show);
    let _ = ratatui::try_restore();
}

/// The hook of `ratatui::init` gives the terminal back on a panic in any thread. This one does so
/// only for the thread that draws: a job's panic becomes a notice, and the explorer goes on.
fn install_panic_hook() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let is_in_background = owner().is_some_and(|owner| owner != thread::current().id());
        if is_in_background {
            tracing::error!("{panic}");
        } else {
            restore();
            print(panic);
        }
    }));
}

fn owner() -> MutexGuard<'static, Option<ThreadId>> {
    OWNER.lock().unwrap_or_else(PoisonError::into_inner)
}
