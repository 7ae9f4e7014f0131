//! Remembers what a tool made of an input, so that an undo or a changed comment starts no process.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::process::{Ending, Finished};
use crate::{Error, Limits, Program, Tool};

const MOST_BYTES: usize = 24 << 20;
/// What an entry costs besides its output.
const ENTRY_BYTES: usize = 200;

/// Cloning it shares the entries.
#[derive(Clone, Default)]
pub struct Cache {
    store: Arc<Mutex<Store>>,
    is_for_copies: bool,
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

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cache({} bytes)", self.store().bytes)
    }
}

impl Cache {
    /// For asking whether a failure repeats, which the run that gave the failure cannot answer.
    pub(crate) fn for_copies(&self) -> Self {
        Self { is_for_copies: true, ..self.clone() }
    }

    pub(crate) fn get_or(
        &self,
        tool: &Tool,
        arguments: &[&str],
        input: &[u8],
        limits: Limits,
        run: impl FnOnce() -> Result<Finished, Error>,
    ) -> Result<Arc<Finished>, Error> {
        let mut exact = DefaultHasher::new();
        (&tool.path, tool.stamp(), arguments, limits.memory, self.is_for_copies).hash(&mut exact);
        let mut code = exact.clone();
        hash_code(tool.program, input, &mut code);
        exact.write(input);
        let (exact, code) = (exact.finish(), code.finish());
        if let Some(known) =
            [exact, code].iter().find_map(|key| self.store().runs.get(key).cloned())
        {
            return Ok(known);
        }
        let finished = Arc::new(run()?);
        // These say more about the machine than about the input.
        if !matches!(finished.ending, Ending::TimedOut | Ending::Killed("SIGKILL")) {
            let names_a_place = finished.ending != Ending::Exited(0)
                && (tool.program == Program::SpirvAs || finished.stderr.contains("<stdin>:"));
            self.store().insert(if names_a_place { exact } else { code }, finished.clone());
        }
        Ok(finished)
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    fn insert(&mut self, key: u64, finished: Arc<Finished>) {
        let size =
            |finished: &Finished| finished.stdout.len() + finished.stderr.len() + ENTRY_BYTES;
        if size(&finished) > MOST_BYTES / 2 {
            return;
        }
        self.bytes += size(&finished);
        self.bytes -= self.runs.put(key, finished).map_or(0, |replaced| size(&replaced));
        while self.bytes > MOST_BYTES
            && let Some((_, oldest)) = self.runs.pop_lru()
        {
            self.bytes -= size(&oldest);
        }
    }
}

/// Hashes a text without its comments. Whether two words touch can matter, and how far apart they
/// are cannot.
fn hash_code(program: Program, input: &[u8], hasher: &mut impl Hasher) {
    let (mut code, mut end) = (Vec::with_capacity(input.len()), 0);
    let add = |span: spirv_lens_base::Span| {
        code.extend(
            (std::mem::replace(&mut end, span.end) != span.start && !code.is_empty())
                .then_some(b' '),
        );
        code.extend_from_slice(&input[span.range()]);
    };
    match std::str::from_utf8(input) {
        Ok(text) if program == Program::SpirvAs => spirv_lens_spirv::asm::words(text).for_each(add),
        // Our lexer does not read a string that spans lines, and would take a `;` in it for a
        // comment.
        Ok(text) if program.is_compiler() && text.lines().all(|line| !has_open_string(line)) => {
            spirv_lens_llvm::tokenize(text).map(|token| token.span).for_each(add)
        }
        _ => code.extend_from_slice(input),
    }
    code.hash(hasher);
}

fn has_open_string(line: &str) -> bool {
    line.contains('"')
        && spirv_lens_llvm::tokenize(line)
            .any(|token| token.kind == spirv_lens_llvm::TokenKind::Invalid)
}
