//! Remembers what a tool made of an input, so that an undo or a changed comment starts no process.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use spirv_lens_base::Span;
use spirv_lens_llvm::{TokenKind, tokenize};
use spirv_lens_spirv::asm;

use crate::error::Error;
use crate::message;
use crate::process::{self, Ending, Finished, Limits, Stack};
use crate::tools::{Program, Tool};

const MOST_BYTES: usize = 24 << 20;
/// A larger entry would push out too many others.
const LARGEST_ENTRY: usize = MOST_BYTES / 2;
/// What an entry costs besides its output.
const ENTRY_OVERHEAD: usize = 200;

/// The results of recent runs. Cloning it shares the entries.
#[derive(Clone, Default)]
pub struct Cache {
    store: Arc<Mutex<Store>>,
    /// It is part of each key. See [`Cache::for_repeat`].
    repeat: u32,
    /// So is this.
    stack: Stack,
}

/// The two keys that a run may be stored under.
struct Keys {
    /// Of the input byte for byte. It is for a run whose message has a line and a column, which
    /// any edit can move.
    exact: u64,
    /// Of the input without its comments and spacing.
    code: u64,
}

impl Cache {
    /// The same store, with entries of its own for each `repeat`, counted from 1. A probe asks
    /// whether a failure happens again, so it must not be answered by an earlier run of that input.
    pub(crate) fn for_repeat(&self, repeat: u32) -> Self {
        Self { repeat, ..self.clone() }
    }

    /// The same store, with entries of its own for runs whose crashes name their functions.
    pub(crate) fn with_symbols(&self) -> Self {
        Self { stack: Stack::Symbols, ..self.clone() }
    }

    pub(crate) fn stack(&self) -> Stack {
        self.stack
    }

    /// The remembered result, or else that of `run`.
    pub(crate) fn get_or(
        &self,
        tool: &Tool,
        arguments: &[&str],
        input: &[u8],
        limits: Limits,
        run: impl FnOnce() -> Result<Finished, Error>,
    ) -> Result<Arc<Finished>, Error> {
        let keys = self.keys(tool, arguments, input, limits);
        if let Some(known) = self.get(&keys) {
            tracing::debug!(
                "cache hit for {}: {}",
                process::command_line(&tool.path, arguments),
                known.ending
            );
            return Ok(known);
        }
        let finished = Arc::new(run()?);
        let depends_on_the_machine =
            matches!(finished.ending, Ending::TimedOut | Ending::Killed("SIGKILL"));
        if !depends_on_the_machine {
            let names_a_place = message::may_name_a_place(tool.program, &finished);
            let key = if names_a_place { keys.exact } else { keys.code };
            self.store().insert(key, finished.clone());
        }
        Ok(finished)
    }

    fn keys(&self, tool: &Tool, arguments: &[&str], input: &[u8], limits: Limits) -> Keys {
        let mut exact = DefaultHasher::new();
        (&tool.path, tool.stamp(), arguments, limits.memory, self.repeat, self.stack)
            .hash(&mut exact);
        let mut code = exact.clone();
        exact.write(input);
        hash_without_comments(tool.program, input, &mut code);
        Keys { exact: exact.finish(), code: code.finish() }
    }

    fn get(&self, keys: &Keys) -> Option<Arc<Finished>> {
        let runs = &mut self.store().runs;
        runs.get(&keys.exact).cloned().or_else(|| runs.get(&keys.code).cloned())
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cache({} bytes)", self.store().bytes)
    }
}

struct Store {
    runs: LruCache<u64, Arc<Finished>>,
    bytes: usize,
}

impl Default for Store {
    fn default() -> Self {
        Self { runs: LruCache::unbounded(), bytes: 0 }
    }
}

impl Store {
    fn insert(&mut self, key: u64, finished: Arc<Finished>) {
        let size = entry_size(&finished);
        if size > LARGEST_ENTRY {
            return;
        }
        self.bytes += size;
        if let Some(replaced) = self.runs.put(key, finished) {
            self.bytes -= entry_size(&replaced);
        }
        while self.bytes > MOST_BYTES
            && let Some((_, oldest)) = self.runs.pop_lru()
        {
            self.bytes -= entry_size(&oldest);
        }
    }
}

fn entry_size(finished: &Finished) -> usize {
    finished.stdout.len() + finished.stderr.len() + ENTRY_OVERHEAD
}

/// Takes only the tokens of the input, unless it is no text that our lexers can be trusted with.
fn hash_without_comments(program: Program, input: &[u8], hasher: &mut DefaultHasher) {
    match std::str::from_utf8(input) {
        Ok(text) if program == Program::SpirvAs => hash_tokens(input, asm::words(text), hasher),
        // Our lexer may take a string that spans lines for an open one, and a `;` in it for a comment.
        Ok(text) if program.is_compiler() && !text.lines().any(has_open_string) => {
            hash_tokens(input, tokenize(text).map(|token| token.span), hasher);
        }
        _ => input.hash(hasher),
    }
}

/// Takes one space for each gap. Whether two tokens touch can matter; how far apart they are cannot.
fn hash_tokens(input: &[u8], tokens: impl Iterator<Item = Span>, hasher: &mut DefaultHasher) {
    const BATCH_BYTES: usize = 4096;
    let mut batch = Vec::new();
    let mut previous_end = None;
    for token in tokens {
        if previous_end.is_some_and(|end| end != token.start) {
            batch.push(b' ');
        }
        batch.extend_from_slice(&input[token.range()]);
        previous_end = Some(token.end);
        if batch.len() >= BATCH_BYTES {
            hasher.write(&batch);
            batch.clear();
        }
    }
    hasher.write(&batch);
}

fn has_open_string(line: &str) -> bool {
    line.contains('"') && tokenize(line).any(|token| token.kind == TokenKind::Invalid)
}
