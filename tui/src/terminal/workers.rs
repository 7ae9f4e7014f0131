//! Runs each job on a thread of its own.

use std::collections::HashMap;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use spirv_lens_base::{Cancel, STACK_BYTES};

use crate::jobs::{Job, Message, Slot};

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
        let cancel = self.interrupt.child();
        if let Some(replaced) = self.latest.insert(job.slot(), cancel.clone()) {
            replaced.cancel();
        }
        let sender = self.sender.clone();
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            job.run(&cancel, |message| {
                // Sending fails only when the explorer has ended.
                let _ = sender.send(Answer { message, cancel: cancel.clone() });
            });
        })?;
        self.threads.push(thread);
        Ok(())
    }

    /// The messages that have come since the last call, without those of cancelled jobs.
    pub fn take_messages(&mut self) -> io::Result<Vec<Message>> {
        for thread in self.threads.extract_if(.., |thread| thread.is_finished()) {
            if thread.join().is_err() {
                return Err(io::Error::other("an internal error has stopped the explorer"));
            }
        }
        let wanted = self.receiver.try_iter().filter(|answer| !answer.cancel.is_cancelled());
        Ok(wanted.map(|answer| answer.message).collect())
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
