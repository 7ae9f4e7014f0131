use rustc_hash::FxHashSet;
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, grammar};

use crate::asm::context::deletion;
use crate::asm::{Context, Rule, Summary};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/unused") };

/// The capabilities whose every use is one that [`crate::asm::needs_of`] knows. Others have uses
/// that only the specification's text describes, or change how a module runs by being declared.
fn is_fully_known(name: &str) -> bool {
    const WHOLE: &str = "Int8 Int16 Int64 Float16 Float64 Int64Atomics Vector16 Matrix Linkage GenericPointer Groups Pipes DeviceEnqueue \
                         LiteralSampler ImageQuery DerivativeControl InterpolationFunction SparseResidency MinLod InputAttachment DrawParameters";
    const STARTS: [&str; 6] = [
        "GroupNonUniform",
        "AtomicFloat32",
        "AtomicFloat64",
        "Subgroup",
        "RayQuery",
        "DemoteToHelper",
    ];
    WHOLE.split_whitespace().any(|known| known == name)
        || STARTS.iter().any(|start| name.starts_with(start))
}

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let module = context.module;
    let declarations: Vec<Inst> =
        module.instructions().take_while(|each| each.is(Op::Capability)).collect();
    // What a capability needs is what it implies, and no use of it.
    let is_capability = |needs| {
        declarations
            .iter()
            .filter_map(|each| grammar::capabilities().named(each.enumerant(0)?))
            .any(|each| std::ptr::eq(&each.needs, needs))
    };
    let mut seen = FxHashSet::default();
    let needs = summaries
        .iter()
        .flat_map(|summary| &summary.needs)
        .filter(|&&needs| seen.insert(std::ptr::from_ref(needs)) && !is_capability(needs));
    let mut needed: FxHashSet<&str> =
        needs.flat_map(|needs| needs.capabilities.iter().copied()).collect();
    needed.extend(context.declared.entry_points.is_empty().then_some("Linkage"));
    let report = |(index, declaration): (usize, &Inst)| {
        let name = declaration
            .enumerant(0)
            .filter(|name| is_fully_known(name) && !needed.contains(name))?;
        let others = declarations
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index)
            .filter_map(|(_, each)| each.enumerant(0));
        let others = grammar::implied_capabilities(others);
        let brings_another = grammar::implied_capabilities([name])
            .iter()
            .any(|each| *each != name && !others.contains(each));
        (!brings_another).then(|| {
            let finding = RULE.finding(
                Claim::Advice,
                *declaration,
                declaration.span(),
                format!("nothing needs the capability {name}"),
            );
            finding.into_note().guess("Remove it", vec![deletion(*declaration)])
        })
    };
    declarations
        .iter()
        .enumerate()
        .filter(|_| !context.declared.is_uncertain && declarations.len() < 300)
        .filter_map(report)
        .collect()
}
