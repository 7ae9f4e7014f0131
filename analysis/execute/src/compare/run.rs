//! One run on the user's own input.

use spirv_lens_base::Cancel;

use super::judge::Judge;
use super::{Dropped, Finding, Pair, Verdict};
use crate::code::{Key, Program, Scalar, Side};
use crate::input::{Input, Signature};
use crate::machine::{
    self, Cause, Choices, Limits, Memory, ObjectId, Outcome, Pointer, Settings, Stop,
};

/// What each side has left behind.
pub struct Run {
    /// With the buffers that the run has added.
    pub input: Input,
    pub ir: Option<Contents>,
    pub spirv: Option<Contents>,
    /// `None` if only one side has run.
    pub comparison: Option<Result<Option<Finding>, Dropped>>,
}

pub struct Contents {
    /// For each buffer of the input that is an output, its bytes and whether each is defined.
    pub buffers: Vec<Option<Vec<(u8, bool)>>>,
    pub printed: String,
    /// What has ended the run early, or the first undefined behaviour that it has gone past.
    pub stop: Option<Stop>,
    /// What has ended the run early, even if it has gone past something else before.
    pub end: Option<Stop>,
    pub steps: u64,
}

impl Run {
    pub fn verdict(&self) -> Verdict {
        match &self.comparison {
            Some(Ok(Some(finding))) => finding.difference.verdict(),
            Some(Ok(None)) => Verdict::Agrees,
            _ => Verdict::NotRun,
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.comparison.as_ref()?.as_ref().ok()?.as_ref()
    }

    /// Runs one side alone.
    pub fn alone(program: &Program, mut input: Input, limits: Limits, cancel: &Cancel) -> Self {
        let choices = Choices { fuses: true, variation: 0 };
        let mut outcome = machine::run(
            program,
            &mut input,
            Settings { limits, choices, keeps_going: true, cancel },
        );
        // SPIR-V goes past these without a stop, and leaves it to the comparison to weigh them.
        let record = &mut outcome.record;
        let race = record.race.map(|site| (Cause::Race, site));
        let doubt = record.doubt.kind().map(|kind| (Cause::Poison(kind), record.doubt.site()));
        if let Some((cause, site)) = race.or(doubt)
            && record.stop == record.end
        {
            record.stop = Some(Stop { cause, place: Some(program.site(site).place) });
        }
        let sizes = sizes(&input, &[&outcome]);
        let contents = Some(contents(outcome, &sizes, &input));
        let (ir, spirv) =
            if program.side == Side::Ir { (contents, None) } else { (None, contents) };
        Self { input, ir, spirv, comparison: None }
    }
}

impl Program {
    /// A pointer that a run has left in memory, as in `&%out[3]`. `None` if it points into no buffer.
    pub fn spell_pointer(&self, input: &Input, scalar: Scalar, bits: u64) -> Option<String> {
        let Pointer { object, offset } = if scalar.bits() == 32 {
            Memory::short_pointer(bits)
        } else {
            Pointer::from_address(bits)
        };
        let buffer = object.buffer().filter(|&index| (index as usize) < input.buffers().len())?;
        Some(format!("&{}", self.spell_place(input, buffer, offset)))
    }
}

/// Runs both sides. A buffer that the input lacks has zeros, and no end.
pub fn run(pair: &Pair, mut input: Input, limits: Limits, cancel: &Cancel) -> Run {
    if !pair.has_one_signature() {
        return Run {
            comparison: Some(Err(Dropped::OtherSignature)),
            ..Run::alone(&pair.ir, input, limits, cancel)
        };
    }
    input.signature = Some(Signature::of(&pair.ir));
    input.launch.group_size = pair.ir.group_size.unwrap_or(input.launch.group_size);
    let mut judge = Judge::new(pair, limits, cancel);
    let mut ir = judge.run_ir(&mut input, 0, true);
    let mut spirv = judge.run_spirv(&mut input, &ir, true);
    let decision = match &ir.record.stop {
        Some(stop) => Err(Dropped::Stops(Side::Ir, stop.clone())),
        None => judge.decide(&mut input, &mut ir, &mut spirv),
    };
    let finding =
        |difference| Finding { input: input.clone(), difference, fuses: judge.fuses, limits };
    let comparison = Some(decision.map(|difference| difference.map(finding)));
    let sizes = sizes(&input, &[&ir, &spirv]);
    let [ir, spirv] = [ir, spirv].map(|outcome| Some(contents(outcome, &sizes, &input)));
    Run { input, ir, spirv, comparison }
}

/// That of a buffer without an end is as far as a run has used it.
fn sizes(input: &Input, outcomes: &[&Outcome]) -> Vec<u64> {
    let mut sizes = Vec::new();
    for (index, buffer) in (0..).zip(input.buffers()) {
        let last_written =
            |outcome: &&Outcome| outcome.memory.written_offsets(index)?.last().copied();
        let written = outcomes.iter().filter_map(last_written).max().map_or(0, |last| last + 1);
        sizes.push(buffer.size.unwrap_or(written.max(buffer.extent())));
    }
    sizes
}

fn contents(mut outcome: Outcome, sizes: &[u64], input: &Input) -> Contents {
    let mut buffers = Vec::new();
    for (index, &size) in (0..).zip(sizes) {
        let is_global = matches!(input.buffers()[index as usize].key, Key::Global(_));
        if !outcome.memory.is_output(index) || (is_global && !outcome.memory.has(index)) {
            buffers.push(None);
            continue;
        }
        let byte = |offset: u64| {
            let pointer = Pointer { object: ObjectId::of_buffer(index), offset: offset as i64 };
            outcome.memory.last_byte(pointer, input)
        };
        buffers.push(Some((0..size).map(byte).collect()));
    }
    let record = outcome.record;
    let printed = record.printed.into_iter().map(|printed| printed.text).collect();
    Contents { buffers, printed, stop: record.stop, end: record.end, steps: record.steps }
}
