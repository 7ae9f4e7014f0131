//! Starts the server's tasks and threads, and shows messages to the user.
//!
//! All work is started here, because tokio keeps a task's panic for whoever waits for the task, and
//! often nobody does. Each piece of work says what it is `doing`, in words that can follow "while",
//! such as "finding references". If it panics the user is told, and the server goes on.

use std::any::Any;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use futures::FutureExt;
use spirv_lens_base::{Cancel, printable};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::MessageType;

use crate::errors;

/// With fewer, slow requests stall the others. With no limit, a flood of them starts as many tools.
const CONCURRENT_REQUESTS: usize = 64;

#[derive(Clone)]
pub struct Background {
    client: Client,
    /// The topics of the messages that are shown only once.
    told: Arc<Mutex<HashSet<String>>>,
    turns: Arc<Semaphore>,
}

impl Background {
    pub fn new(client: Client) -> Self {
        Self { client, told: Arc::default(), turns: Arc::new(Semaphore::new(CONCURRENT_REQUESTS)) }
    }

    /// Starts a task that nobody waits for.
    pub fn spawn(&self, doing: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        let background = self.clone();
        tokio::spawn(async move { background.guard(doing, task).await });
    }

    /// Starts `work` on a thread of its own. It goes on if the handle is dropped.
    pub fn spawn_thread<T: Send + 'static>(
        &self,
        doing: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> JoinHandle<Result<T>> {
        let background = self.clone();
        let doing = doing.to_owned();
        tokio::task::spawn_blocking(move || background.catch(&doing, work))
    }

    /// Runs `work` on a thread of its own and waits for it. It is cancelled with `parent`, and when
    /// the future is dropped, which is how tower-lsp cancels a request.
    pub async fn run<T: Send + 'static>(
        &self,
        doing: &str,
        parent: &Cancel,
        work: impl FnOnce(&Cancel) -> T + Send + 'static,
    ) -> Result<T> {
        let _turn = self.turns.acquire().await;
        let cancel = parent.child();
        let _cancel_on_drop = CancelOnDrop(cancel.clone());
        match self.spawn_thread(doing, move || work(&cancel)).await {
            Ok(result) => result,
            // The server is ending, and the thread was never started.
            Err(error) => Err(errors::internal(&error.to_string())),
        }
    }

    /// Runs `work` on this thread. A panic is shown to the user, and becomes an error.
    pub fn catch<T>(&self, doing: &str, work: impl FnOnce() -> T) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| self.report_panic(doing, &*panic))
    }

    /// As [`Self::catch`], for a future.
    pub async fn guard<T>(&self, doing: &str, work: impl Future<Output = T>) -> Result<T> {
        let outcome = AssertUnwindSafe(work).catch_unwind().await;
        outcome.map_err(|panic| self.report_panic(doing, &*panic))
    }

    pub fn tell(&self, kind: MessageType, message: &str) {
        let client = self.client.clone();
        let message = format!("spirv-lens: {message}");
        tokio::spawn(async move { client.show_message(kind, message).await });
    }

    /// Says nothing if there has been a message on this `topic`.
    pub fn tell_once(&self, topic: String, kind: MessageType, message: &str) {
        let is_new = self.told.lock().unwrap_or_else(PoisonError::into_inner).insert(topic);
        if is_new {
            self.tell(kind, message);
        }
    }

    fn report_panic(&self, doing: &str, panic: &(dyn Any + Send)) -> Error {
        let cause = printable(panic_message(panic));
        let message = format!("an internal error occurred while {doing}: {cause}");
        tracing::error!("{message}");
        // One bug comes back on each key with other numbers, as in "the len is 3 but the index is
        // 7". Only the words before the first number tell bugs apart.
        let words = cause.split(|each: char| each.is_ascii_digit()).next().unwrap_or_default();
        self.tell_once(format!("{doing}: {words}"), MessageType::ERROR, &message);
        errors::internal(&cause)
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    match panic.downcast_ref::<String>() {
        Some(formatted) => formatted,
        None => panic.downcast_ref::<&str>().unwrap_or(&"no reason was given"),
    }
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
