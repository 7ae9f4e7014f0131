//! A piece of memory: a buffer, a global, or what an `alloca` gives.

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::race::History;
use super::trace::EventId;
use crate::code::{Flaw, FlawKind, Scalar, SiteId};

const PAGE: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Byte {
    pub value: u8,
    pub state: State,
    /// The scalar that it was last written as, and which byte of that it is.
    pub scalar: Scalar,
    pub part: u8,
    pub flaw: Flaw,
    pub event: EventId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// It gets its value from the input, when it is first read.
    Unread,
    Initial,
    Written,
}

pub(super) struct Object {
    pub size: u64,
    pub is_constant: bool,
    /// Whether its last contents are a result of the run.
    pub is_output: bool,
    /// Whether several invocations can reach it.
    pub is_shared: bool,
    /// What a byte is before anything has touched it.
    pub blank: Byte,
    pub bytes: Vec<Byte>,
    /// A large object keeps only the pages that were touched. This says where each is in `bytes`.
    pages: Option<FxHashMap<u64, usize>>,
    /// As long as `bytes`, once races are looked for.
    pub histories: Vec<History>,
}

impl Byte {
    pub const UNREAD: Self = Self {
        value: 0,
        state: State::Unread,
        scalar: Scalar::I8,
        part: 0,
        flaw: Flaw::NONE,
        event: EventId::NONE,
    };

    pub fn uninitialized(site: SiteId) -> Self {
        let flaw = Flaw::new(FlawKind::Uninitialized, site);
        Self { value: Cell::GARBAGE as u8, state: State::Initial, flaw, ..Self::UNREAD }
    }
}

impl Object {
    pub fn new(size: u64, blank: Byte) -> Self {
        let is_small = size <= 16 * PAGE;
        Self {
            size,
            is_constant: false,
            is_output: false,
            is_shared: false,
            blank,
            bytes: if is_small { vec![blank; size as usize] } else { Vec::new() },
            pages: if is_small { None } else { Some(FxHashMap::default()) },
            histories: Vec::new(),
        }
    }

    /// Where the byte at `offset` is in `bytes`, and how many from there on lie side by side.
    #[inline]
    pub fn locate(&mut self, offset: u64) -> (usize, u64) {
        let Some(pages) = &mut self.pages else { return (offset as usize, self.size - offset) };
        let start = *pages.entry(offset / PAGE).or_insert_with(|| {
            let start = self.bytes.len();
            self.bytes.resize(start + PAGE as usize, self.blank);
            start
        });
        (start + (offset % PAGE) as usize, PAGE - offset % PAGE)
    }

    pub fn byte(&mut self, offset: u64) -> &mut Byte {
        let (index, _) = self.locate(offset);
        &mut self.bytes[index]
    }

    /// `None` if nothing near it has been touched.
    pub fn touched(&self, offset: u64) -> Option<&Byte> {
        match &self.pages {
            Some(pages) => self.bytes.get(pages.get(&(offset / PAGE))? + (offset % PAGE) as usize),
            None => self.bytes.get(offset as usize),
        }
    }

    /// The offsets of the bytes that are in this state, in order.
    pub fn offsets(&self, state: State) -> Vec<u64> {
        let mut runs = vec![(0, &self.bytes[..])];
        if let Some(pages) = &self.pages {
            let run = |(page, &start): (&u64, &usize)| {
                (page * PAGE, &self.bytes[start..][..PAGE as usize])
            };
            runs = pages.iter().map(run).collect();
            runs.sort_unstable_by_key(|&(offset, _)| offset);
        }
        let mut offsets = Vec::new();
        for (start, bytes) in runs {
            for (offset, byte) in (start..).zip(bytes) {
                if byte.state == state {
                    offsets.push(offset);
                }
            }
        }
        offsets
    }
}
