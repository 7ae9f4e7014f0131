//! A bar on standard error, shown only on a terminal and only once a run has turned out to be long.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use spirv_lens_base::printable;

use crate::log;

/// Work that ends within this time shows no bar.
const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    ticker: Option<Ticker>,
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
        // The bar and the log would write over each other.
        let ticker = if log::is_on_stderr() { None } else { Some(Ticker::start(bar.clone())) };
        Self { bar, ticker }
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
        if let Some(ticker) = self.ticker.take() {
            ticker.stop();
        }
        self.bar.finish_and_clear();
    }
}

/// The thread that draws the bar.
struct Ticker {
    /// Nothing is sent: the thread ends when this is dropped.
    keep_running: Sender<()>,
    thread: JoinHandle<()>,
}

impl Ticker {
    fn start(bar: ProgressBar) -> Self {
        let (keep_running, stopped) = mpsc::channel();
        Self { keep_running, thread: std::thread::spawn(move || draw_until(&stopped, &bar)) }
    }

    fn stop(self) {
        drop(self.keep_running);
        // A thread that has panicked has printed why, and has stopped drawing too.
        let _ = self.thread.join();
    }
}

fn draw_until(stopped: &Receiver<()>, bar: &ProgressBar) {
    if stopped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
    while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        bar.tick();
    }
}
