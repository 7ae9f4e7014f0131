//! Takes over the terminal, and gives it back as it was.

use std::io::{self, stdout};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Color;

use crate::app::App;
use crate::jobs::Message;

/// The terminal while it is ours. Dropping this restores it.
pub struct Screen {
    terminal: DefaultTerminal,
    has_colour: bool,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let screen = Self { terminal: ratatui::try_init()?, has_colour };
        execute!(stdout(), EnableMouseCapture)?;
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
        // These fail only when the terminal is gone.
        let _ = execute!(stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}
