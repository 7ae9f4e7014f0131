//! Puts shortfalls on the lines of assembly.

use spirv_lens_base::{Span, SpirvVersion};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::shortfall::{Place, Shortfall};
use super::vulkan::incidental_note;
use super::{Platform, shortfalls};
use crate::Finding;
use crate::asm::{Context, Summary, first_use_of_capability};

/// `version` is `None` if nothing says which one the text is for.
pub fn check_assembly(
    context: &Context,
    summaries: &[&Summary],
    version: Option<SpirvVersion>,
    platform: Platform,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for shortfall in shortfalls(context.module, version, platform) {
        let mut finding = place(context, summaries, &shortfall);
        for (instruction, label) in &shortfall.related {
            finding = finding.related(instruction.span(), label);
        }
        findings.push(finding);
    }
    findings
}

fn place(context: &Context, summaries: &[&Summary], shortfall: &Shortfall<Inst>) -> Finding {
    match shortfall.place {
        Place::Instruction(instruction) if instruction.is(Op::Extension) => {
            shortfall.finding("the module", instruction.span())
        }
        Place::Instruction(instruction) => shortfall.finding("this", instruction.span()),
        Place::Capability(declaration, name) => {
            let mut finding = shortfall.finding("the module", declaration.span());
            finding.diagnostic.notes.extend(incidental_note(context.module, name));
            match first_use_of_capability(context, summaries, name) {
                Some(span) => finding.related(span, "this needs it"),
                None => finding,
            }
        }
        Place::VersionAbove(newest) => {
            let first = context.module.instructions().next().map_or(Span::default(), Inst::span);
            let remedy = format!("assemble it with `spirv-as --target-env spv{newest}`");
            shortfall.finding("the module", first).note(remedy)
        }
    }
}
