//! A bar on standard error, shown only on a terminal and only once a run has turned out to be long.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::style::printable;

const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    /// Dropping the sender stops the thread that draws.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn of_files(count: usize) -> Self {
        let template = if count > 1 {
            "{bar:30} {pos}/{len} {elapsed} {wide_msg}"
        } else {
            "{spinner} {elapsed} {wide_msg}"
        };
        let bar = ProgressBar::with_draw_target(Some(count as u64), ProgressDrawTarget::hidden());
        bar.set_style(ProgressStyle::with_template(template).expect("valid template"));
        let (sender, stopped) = mpsc::channel();
        let shown = bar.clone();
        let ticker = std::thread::spawn(move || {
            if stopped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
            }
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                shown.tick();
            }
        });
        Self { bar, ticker: Some((sender, ticker)) }
    }

    /// Shows that `file` is being worked on for as long as `work` takes.
    pub fn during<T>(file: &str, work: impl FnOnce() -> T) -> T {
        let progress = Self::of_files(1);
        progress.working_on(file);
        work()
    }

    pub fn working_on(&self, file: &str) {
        self.bar.set_message(printable(file).into_owned());
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }

    /// Takes the bar away while something else is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, ticker)) = self.ticker.take() {
            drop(sender);
            // A ticker that has panicked has stopped drawing too.
            let _ = ticker.join();
        }
        self.bar.finish_and_clear();
    }
}
