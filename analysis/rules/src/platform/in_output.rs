//! Puts the shortfalls of llc's output on the lines of the IR.

use spirv_lens_base::{Span, SpirvVersion};
use spirv_lens_spirv::BinaryInst;

use super::shortfall::{Place, Shortfall};
use super::vulkan::{first_computed_byte, incidental_note};
use crate::Finding;
use crate::ir::Output;

/// `output` has to be mapped in all its functions.
pub fn place_in_ir(output: &Output, shortfall: &Shortfall<BinaryInst>) -> Finding {
    let mut finding = match shortfall.place {
        Place::Instruction(instruction) => at_source(output, shortfall, instruction),
        Place::Capability(declaration, name) => at_need(output, shortfall, declaration, name),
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

fn at_need<'a>(
    output: &Output<'a>,
    shortfall: &Shortfall<BinaryInst>,
    declaration: BinaryInst<'a>,
    capability: &str,
) -> Finding {
    // The first bytes in the text are the names of resources, which the user cannot do without.
    let own_byte = if capability == "Int8" { first_computed_byte(output.binary) } else { None };
    let mut finding = at_source(output, shortfall, own_byte.unwrap_or(declaration));
    finding.diagnostic.notes.extend(incidental_note(output.binary, capability));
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
