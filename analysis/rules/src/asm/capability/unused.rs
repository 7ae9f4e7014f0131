use rustc_hash::FxHashSet;
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::grammar::Needs;
use spirv_lens_spirv::{Op, grammar};

use crate::asm::edits::delete;
use crate::asm::{Context, Rule, Summary};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/unused") };

/// Each declaration is compared with all the others, so a module with this many is not checked.
const TOO_MANY_DECLARATIONS: usize = 300;

/// The capabilities whose every use is one that [`crate::asm::needs_of`] knows. Others have uses
/// that only the specification's text describes, or change how a module runs by being declared.
const FULLY_KNOWN: &[&str] = &[
    "Int8",
    "Int16",
    "Int64",
    "Float16",
    "Float64",
    "Int64Atomics",
    "Vector16",
    "Matrix",
    "Linkage",
    "GenericPointer",
    "Groups",
    "Pipes",
    "DeviceEnqueue",
    "LiteralSampler",
    "ImageQuery",
    "DerivativeControl",
    "InterpolationFunction",
    "SparseResidency",
    "MinLod",
    "InputAttachment",
    "DrawParameters",
];

/// The same for whole families, each by the start of its names.
const FULLY_KNOWN_FAMILIES: &[&str] = &[
    "GroupNonUniform",
    "AtomicFloat32",
    "AtomicFloat64",
    "Subgroup",
    "RayQuery",
    "DemoteToHelper",
];

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let declarations: Vec<Inst> =
        context.module.instructions().take_while(|each| each.is(Op::Capability)).collect();
    if context.declared.is_uncertain || declarations.len() >= TOO_MANY_DECLARATIONS {
        return Vec::new();
    }
    let needed = needed_capabilities(context, summaries, &declarations);
    let mut findings = Vec::new();
    for &declaration in &declarations {
        let Some(name) = declaration.enumerant(0) else { continue };
        if !is_fully_known(name) || needed.contains(name) {
            continue;
        }
        let others = declarations.iter().filter(|&&other| other != declaration);
        if implies_more_than(name, others.filter_map(|other| other.enumerant(0))) {
            continue;
        }
        let message = format!("nothing needs the capability {name}");
        let finding = RULE.finding(Claim::Advice, declaration, declaration.span(), message);
        findings.push(finding.into_note().guess("Remove it", vec![delete(declaration)]));
    }
    findings
}

/// Every capability that would meet some need of the module.
fn needed_capabilities(
    context: &Context,
    summaries: &[&Summary],
    declarations: &[Inst],
) -> FxHashSet<&'static str> {
    // The grammar gives what a capability implies as its needs. That is no use of them, so these
    // count as seen.
    let mut seen: FxHashSet<*const Needs> = declarations
        .iter()
        .filter_map(|declaration| grammar::capabilities().named(declaration.enumerant(0)?))
        .map(|capability| std::ptr::from_ref(&capability.needs))
        .collect();
    let mut needed = FxHashSet::default();
    for &needs in summaries.iter().flat_map(|summary| &summary.needs) {
        if seen.insert(std::ptr::from_ref(needs)) {
            needed.extend(needs.capabilities.iter().copied());
        }
    }
    if context.declared.entry_points.is_empty() {
        needed.insert("Linkage");
    }
    needed
}

fn is_fully_known(name: &str) -> bool {
    FULLY_KNOWN.contains(&name) || FULLY_KNOWN_FAMILIES.iter().any(|start| name.starts_with(start))
}

/// Whether the module would lose a second capability with `name`, as it loses `Addresses` with
/// `GenericPointer`.
fn implies_more_than<'a>(name: &str, others: impl Iterator<Item = &'a str>) -> bool {
    let remaining = grammar::implied_capabilities(others);
    let implied = grammar::implied_capabilities([name]);
    implied.difference(&remaining).any(|&lost| lost != name)
}
