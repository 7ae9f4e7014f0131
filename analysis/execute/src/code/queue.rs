//! The functions of a program that are still to be lowered.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::program::Function;

/// `Job` says what a function is made from.
pub(crate) struct Queue<Job> {
    jobs: RefCell<Vec<Job>>,
    indices: RefCell<FxHashMap<Job, u32>>,
}

impl<Job: Copy + Eq + Hash> Queue<Job> {
    pub fn starting_with(first: Job) -> Self {
        let queue = Self { jobs: RefCell::default(), indices: RefCell::default() };
        queue.function(first);
        queue
    }

    /// The index that the job's function will have.
    pub fn function(&self, job: Job) -> u32 {
        *self.indices.borrow_mut().entry(job).or_insert_with(|| {
            let mut jobs = self.jobs.borrow_mut();
            jobs.push(job);
            jobs.len() as u32 - 1
        })
    }

    /// Does all jobs, also those that `lower` adds.
    pub fn drain(&self, mut lower: impl FnMut(Job) -> Function) -> Vec<Function> {
        let mut functions = Vec::new();
        loop {
            let Some(job) = self.jobs.borrow().get(functions.len()).copied() else {
                return functions;
            };
            functions.push(lower(job));
        }
    }
}
