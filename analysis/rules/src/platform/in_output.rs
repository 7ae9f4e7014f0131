//! Puts the shortfalls of llc's output on the lines of the IR.

use spirv_lens_base::{Span, SpirvVersion};
use spirv_lens_spirv::BinaryInst;

use super::shortfall::{Place, Shortfall};
use crate::Finding;
use crate::ir::Output;

/// `output` has to be mapped in all its functions.
pub fn place_in_ir(output: &Output, shortfall: &Shortfall<BinaryInst>) -> Finding {
    let mut finding = match shortfall.place {
        Place::Instruction(instruction) => at_source(output, shortfall, instruction),
        Place::Capability(declaration, _) => at_source(output, shortfall, declaration),
        Place::VersionAbove(newest) => {
            shortfall.finding("the module", triple_line(output)).note(older_triple(output, newest))
        }
    };
    for (instruction, label) in &shortfall.related {
        if let Some(span) = output.sources[instruction.index()] {
            finding = finding.related(span, label);
        }
    }
    finding
}

fn at_source(output: &Output, shortfall: &Shortfall<BinaryInst>, made: BinaryInst) -> Finding {
    match output.sources[made.index()] {
        Some(source) if source != triple_line(output) => shortfall.finding("this", source),
        _ => shortfall.finding("the module", triple_line(output)),
    }
}

fn older_triple(output: &Output, version: SpirvVersion) -> String {
    match output.context.target.and_then(|target| target.triple.with_version(version)) {
        Some(triple) => format!("the triple `{triple}` asks for SPIR-V {version}"),
        None => format!("the device takes SPIR-V {version}, for which the backend has no triple"),
    }
}

fn triple_line(output: &Output) -> Span {
    let module = output.context.module;
    module.triple().map_or(Span::default(), |(id, _)| module.absolute(id, module[id].head()))
}
