//! The explorer without its terminal: a model, with the functions that update and draw it.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::Frame;
use spirv_lens_engine::replay::ReplayRequest;
use spirv_lens_engine::{Analysis, Engine};

use crate::jobs::{Arrival, Job, Message, Work};
use crate::model::{File, Model, Stepping};
use crate::{update, view};

/// The explorer. Give it to [`run`](crate::run), or feed it messages and draw it yourself.
pub struct App {
    pub(crate) model: Model,
}

impl App {
    /// Starts on a file, and asks for a job that checks it.
    pub fn showing(analysis: Arc<Analysis>) -> Self {
        let mut model = Model::new(analysis.engine().clone());
        model.file = Some(File::new(analysis.clone()));
        model.start(Work::Check { analysis, earlier: None });
        Self { model }
    }

    /// Starts on a list of files to choose from.
    pub fn choosing(engine: Arc<Engine>, files: Vec<PathBuf>) -> Self {
        let mut model = Model::new(engine);
        model.files = files;
        update::list_files(&mut model);
        Self { model }
    }

    /// Shows the values of this run as soon as the file has been checked.
    #[doc(hidden)]
    pub fn running(mut self, request: ReplayRequest) -> Self {
        let arrival = Arrival::DifferenceOrCursor;
        self.model.stepping = Some(Stepping { request, watched: None, arrival });
        self
    }

    /// Applies an event of the terminal or the result of a job.
    pub fn update(&mut self, Message(news): Message) {
        update::apply(&mut self.model, news);
    }

    /// The work that the messages so far have asked for.
    pub fn take_jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.model.jobs)
    }

    /// Draws nothing unless the frame has the size of the last resize event.
    pub fn draw(&self, frame: &mut Frame) {
        view::draw(frame, &self.model);
    }
}
