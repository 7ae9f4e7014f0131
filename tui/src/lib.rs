//! The terminal explorer. This is the only crate that knows ratatui, and it does no analysis of its
//! own.
//!
//! An [`App`] is changed only by [`App::update`], which may ask for [`Job`]s, and is only read by
//! [`App::draw`]. Jobs run on other threads and answer with [`Message`]s, so nothing here waits for
//! a tool.

mod app;
mod commands;
mod file;
mod inspector;
mod jobs;
mod keys;
mod list;
mod mouse;
mod moves;
mod table;
mod terminal;
mod theme;
mod timeline;
mod view;

pub use app::App;
pub use jobs::{Job, Message};
pub use terminal::run;
