use serde::Serialize;

use crate::check::execution;

/// One entry of `verify`.
#[derive(Debug, Serialize)]
pub struct FunctionVerdict {
    file: String,
    function: String,
    verdict: &'static str,
    reason: Option<String>,
    runs: u32,
    instructions: u64,
    reached: u64,
}

impl FunctionVerdict {
    pub fn new(file: &str, verdict: execution::FunctionVerdict) -> Self {
        let execution::FunctionVerdict {
            function,
            verdict,
            reason,
            runs,
            instructions,
            reached,
            ..
        } = verdict;
        Self {
            file: file.to_owned(),
            function,
            verdict: verdict.name(),
            reason,
            runs,
            instructions,
            reached,
        }
    }
}
