//! The terminal explorer. This is the only crate that knows ratatui, and it does no analysis of its
//! own.
//!
//! An [`App`] is changed only by [`App::update`], which may ask for [`Job`]s, and is only read by
//! [`App::draw`]. Jobs run on other threads and answer with [`Message`]s, so nothing here waits for
//! a tool.
//!
//! Each module imports only those in the rows below its own:
//!
//! | Module | Is |
//! |---|---|
//! | `terminal` | The event loop, the threads and the real terminal |
//! | `app` | The public front |
//! | `update`, `view` | What a message does to the model, and how the model is drawn |
//! | `content`, `layout` | The text of the inspector, lists and pages; the place of each panel |
//! | `model` | The state |
//! | `jobs` | The slow work and its results |
//! | `text` | Styled text |
//! | `keys`, `theme` | The keymap and the styles |

mod app;
mod content;
mod jobs;
mod keys;
mod layout;
mod model;
mod terminal;
mod text;
mod theme;
mod update;
mod view;

pub use app::App;
pub use jobs::{Job, Message};
pub use terminal::run;
