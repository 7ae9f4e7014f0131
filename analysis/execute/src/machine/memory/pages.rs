//! The pages that a run has touched, by their addresses. The rest of an object takes no memory.

use std::collections::BTreeMap;
use std::ops::Range;

use super::page::{PAGE, Page};
use crate::machine::pointer::{ObjectId, Pointer};

/// No page starts at an odd address.
const NOWHERE: u64 = 1;

pub(super) struct Pages {
    all: Vec<Page>,
    /// These three have indices into `all`.
    by_address: BTreeMap<u64, u32>,
    unused: Vec<u32>,
    /// A cache of `by_address`. An entry is right if its page has the address that is looked for.
    recent: Box<[u32; 256]>,
}

impl Pages {
    pub fn new() -> Self {
        let (all, recent) = (Vec::with_capacity(8), Box::new([0; 256]));
        Self { all, by_address: BTreeMap::new(), unused: Vec::new(), recent }
    }

    pub fn count(&self) -> u64 {
        self.by_address.len() as u64
    }

    /// `None` unless it is in the cache.
    #[inline(always)]
    pub fn recent(&mut self, address: u64) -> Option<&mut Page> {
        let page = self.all.get_mut(self.recent[slot(address)] as usize)?;
        if page.address == start(address) { Some(page) } else { None }
    }

    pub fn get(&self, address: u64) -> Option<&Page> {
        Some(&self.all[*self.by_address.get(&start(address))? as usize])
    }

    #[inline]
    pub fn get_or_add(&mut self, address: u64, prepare: impl FnOnce(&mut Page)) -> &mut Page {
        if self.recent(address).is_none() {
            self.bring_into_cache(address, prepare);
        }
        &mut self.all[self.recent[slot(address)] as usize]
    }

    #[inline(never)]
    fn bring_into_cache(&mut self, address: u64, prepare: impl FnOnce(&mut Page)) {
        let add = || {
            let mut page = Page::new(start(address));
            prepare(&mut page);
            if let Some(index) = self.unused.pop() {
                self.all[index as usize] = page;
                return index;
            }
            self.all.push(page);
            self.all.len() as u32 - 1
        };
        self.recent[slot(address)] = *self.by_address.entry(start(address)).or_insert_with(add);
    }

    /// In the order of their addresses.
    pub fn all_of(&self, id: ObjectId) -> impl Iterator<Item = &Page> {
        self.by_address.range(addresses(id)).map(|(_, &index)| &self.all[index as usize])
    }

    pub fn change_all_of(&mut self, id: ObjectId, mut change: impl FnMut(&mut Page)) {
        for (_, &index) in self.by_address.range(addresses(id)) {
            change(&mut self.all[index as usize]);
        }
    }

    pub fn remove_all_of(&mut self, id: ObjectId) {
        for (_, index) in self.by_address.extract_if(addresses(id), |_, _| true) {
            self.all[index as usize].address = NOWHERE;
            self.unused.push(index);
        }
    }
}

#[inline(always)]
fn start(address: u64) -> u64 {
    address - address % PAGE
}

/// The pages of an object have consecutive slots, and those of the next object start far from them.
#[inline(always)]
fn slot(address: u64) -> usize {
    let object = address >> Pointer::OFFSET_BITS;
    ((address / PAGE + object * 97) % 256) as usize
}

fn addresses(id: ObjectId) -> Range<u64> {
    id.address()..id.address() + Pointer::REACH.cast_unsigned()
}
