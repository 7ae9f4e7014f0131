use std::fmt::Write;

use serde::Serialize;
use spirv_lens_execute::Side;

use super::origin::Traced;
use crate::document::Document;
use crate::views::run::{self, Outcome};

/// What `run` prints.
#[derive(Debug, Serialize)]
pub struct Run {
    function: String,
    verdict: &'static str,
    reason: Option<String>,
    buffers: Vec<Buffer>,
    ir: Option<Ending>,
    spirv: Option<Ending>,
    diagnostics: Vec<Traced>,
}

#[derive(Debug, Serialize)]
struct Buffer {
    name: String,
    #[serde(rename = "type")]
    type_name: Option<String>,
    ir: Option<String>,
    spirv: Option<String>,
    ir_undefined: Vec<[usize; 2]>,
    spirv_undefined: Vec<[usize; 2]>,
}

#[derive(Debug, Serialize)]
struct Ending {
    steps: u64,
    printed: String,
    undefined_behaviour: Option<String>,
    stop: Option<String>,
}

impl Run {
    pub fn new(file: &str, document: &Document, outcome: Outcome) -> Self {
        let reason = outcome.reason(document);
        Self {
            diagnostics: Traced::all(file, document, Vec::from_iter(outcome.diagnostic)),
            function: outcome.function,
            verdict: outcome.verdict.name(),
            reason,
            buffers: outcome.buffers.into_iter().map(Buffer::new).collect(),
            ir: outcome.ir.map(Ending::new),
            spirv: outcome.spirv.map(Ending::new),
        }
    }
}

impl Buffer {
    fn new(buffer: run::Buffer) -> Self {
        let (ir, spirv) = (buffer.bytes(Side::Ir), buffer.bytes(Side::Spirv));
        Self {
            ir: ir.map(hexadecimal),
            spirv: spirv.map(hexadecimal),
            ir_undefined: undefined_ranges(ir.unwrap_or_default()),
            spirv_undefined: undefined_ranges(spirv.unwrap_or_default()),
            name: buffer.name,
            type_name: buffer.type_name,
        }
    }
}

impl Ending {
    fn new(run::Ending { steps, printed, passed, stop, .. }: run::Ending) -> Self {
        Self { steps, printed, undefined_behaviour: passed, stop }
    }
}

fn hexadecimal(bytes: &[(u8, bool)]) -> String {
    let mut digits = String::with_capacity(2 * bytes.len());
    for (byte, _) in bytes {
        write!(digits, "{byte:02x}").expect("a string takes any text");
    }
    digits
}

/// The start and the end of each.
fn undefined_ranges(bytes: &[(u8, bool)]) -> Vec<[usize; 2]> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for alike in bytes.chunk_by(|a, b| a.1 == b.1) {
        if !alike[0].1 {
            ranges.push([start, start + alike.len()]);
        }
        start += alike.len();
    }
    ranges
}
