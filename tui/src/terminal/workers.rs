//! Runs each job on a thread of its own. A panic there ends that job only, and the user is told.

use std::any::Any;
use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use spirv_lens_base::{Cancel, STACK_BYTES};

use crate::jobs::{Job, Message, News, Slot};

/// At the end, how long the threads get to end their child processes.
const TIME_TO_END: Duration = Duration::from_millis(200);
const END_POLL_INTERVAL: Duration = Duration::from_millis(5);

pub struct Workers {
    interrupt: Cancel,
    /// What cancels the latest job of each slot.
    latest: HashMap<Slot, Cancel>,
    threads: Vec<JoinHandle<()>>,
    sender: Sender<Answer>,
    receiver: Receiver<Answer>,
}

struct Answer {
    message: Message,
    /// The flag of the job that sent it. If that is set, a newer job has taken its place.
    cancel: Cancel,
}

impl Workers {
    /// `interrupt` cancels all jobs.
    pub fn new(interrupt: &Cancel) -> Self {
        let (sender, receiver) = mpsc::channel();
        Self {
            interrupt: interrupt.clone(),
            latest: HashMap::new(),
            threads: Vec::new(),
            sender,
            receiver,
        }
    }

    /// Starts a job, and cancels the one before it in its slot.
    pub fn start(&mut self, job: Job) -> io::Result<()> {
        self.spawn(job.slot(), job.activity(), |cancel, send| job.run(cancel, send))
    }

    fn spawn(
        &mut self,
        slot: Slot,
        activity: &'static str,
        work: impl FnOnce(&Cancel, &dyn Fn(Message)) + Send + 'static,
    ) -> io::Result<()> {
        let cancel = self.interrupt.child();
        if let Some(replaced) = self.latest.insert(slot, cancel.clone()) {
            replaced.cancel();
        }
        let sender = self.sender.clone();
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let send = |message| {
                // Sending fails only when the explorer has ended.
                let _ = sender.send(Answer { message, cancel: cancel.clone() });
            };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(&cancel, &send))) {
                let notice = describe_panic(activity, &*panic);
                send(Message(News::Panicked { notice, ends_check: slot == Slot::Check }));
            }
        })?;
        self.threads.push(thread);
        Ok(())
    }

    /// The messages that have come since the last call. Of a cancelled job, only a panic is told.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.threads.retain(|thread| !thread.is_finished());
        let mut messages = Vec::new();
        for Answer { message, cancel } in self.receiver.try_iter() {
            if !cancel.is_cancelled() {
                messages.push(message);
            } else if let News::Panicked { notice, .. } = message.0 {
                messages.push(Message(News::Panicked { notice, ends_check: false }));
            }
        }
        messages
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        for cancel in self.latest.values() {
            cancel.cancel();
        }
        let deadline = Instant::now() + TIME_TO_END;
        while Instant::now() < deadline && !self.threads.iter().all(JoinHandle::is_finished) {
            thread::sleep(END_POLL_INTERVAL);
        }
    }
}

fn describe_panic(activity: &str, panic: &(dyn Any + Send)) -> String {
    let cause = match panic.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => *panic.downcast_ref::<&str>().unwrap_or(&"no reason was given"),
    };
    format!("an internal error occurred while {activity}: {cause}")
}

/// No input is known to cause a panic, so these tests hand the workers work that panics.
#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ratatui::Terminal;
    use ratatui::backend::TestBackend;
    use ratatui::crossterm::event::{Event, KeyCode};
    use spirv_lens_engine::{Document, Engine, Language, Options};

    use super::*;
    use crate::app::App;

    const SIZE: (u16, u16) = (160, 20);

    /// An explorer that waits for its first check.
    fn waiting_app() -> App {
        let engine = Engine::new(Options { no_backend: true, ..Options::default() });
        let document = Document::new(None, Language::Ir, "declare void @f()\n");
        let mut app = App::showing(Arc::new(engine.analyze(Arc::new(document)).unwrap()));
        app.update(Event::Resize(SIZE.0, SIZE.1).into());
        app
    }

    fn finish(mut workers: Workers, app: &mut App) {
        for thread in workers.threads.drain(..) {
            thread.join().unwrap();
        }
        for message in workers.take_messages() {
            app.update(message);
        }
    }

    #[track_caller]
    fn assert_shows(app: &App, text: &str) {
        let mut terminal = Terminal::new(TestBackend::new(SIZE.0, SIZE.1)).unwrap();
        terminal.draw(|frame| app.draw(frame)).unwrap();
        let screen = terminal.backend().to_string();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
    }

    #[test]
    fn a_panic_in_the_check_ends_it_and_stays_in_sight() {
        let mut app = waiting_app();
        let mut workers = Workers::new(&Cancel::default());
        workers.spawn(Slot::Check, "checking", |_, _| panic!("on purpose")).unwrap();
        finish(workers, &mut app);
        assert!(!app.model.status.is_checking);

        app.update(Event::Key(KeyCode::Down.into()).into());
        assert_shows(&app, "an internal error occurred while checking: on purpose");
    }

    #[test]
    fn a_panic_in_a_replaced_check_is_told_and_the_new_check_goes_on() {
        let mut app = waiting_app();
        let mut workers = Workers::new(&Cancel::default());
        let line = 7;
        workers.spawn(Slot::Check, "checking", move |_, _| panic!("no line {line}")).unwrap();
        workers.spawn(Slot::Check, "checking", |_, _| {}).unwrap();
        finish(workers, &mut app);

        assert_shows(&app, "an internal error occurred while checking: no line 7");
        assert_shows(&app, "Compiling…");
    }
}
