//! Runs the rules on an item, on the module and on llc's output, and keeps their findings to one
//! for each fault.

use rustc_hash::FxHashSet;
use spirv_lens_base::Span;
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::{ItemId, Module, Opcode};
use spirv_lens_spirv::Binary;

use super::walk::check_operations_and_types;
use super::{Check, Context, Output, RULES, Rule, capability};
use crate::{Claim, Finding};

/// The findings that depend only on this item and on those that it names.
pub fn check_item(context: Context, id: ItemId, pointees: &Pointees) -> Vec<Finding> {
    let check = Check::new(context, id, pointees);
    let mut findings = check_operations_and_types(&check);
    for hook in rules(&context).filter_map(|rule| rule.item) {
        findings.extend(hook(&check));
    }
    findings
}

/// The findings that depend on the module as a whole.
pub fn check_module(context: Context) -> Vec<Finding> {
    rules(&context).filter_map(|rule| rule.module).flat_map(|hook| hook(&context)).collect()
}

/// The findings that only what llc wrote can show.
pub fn check_output(output: &Output) -> Vec<Finding> {
    RULES.iter().filter_map(|rule| rule.output).flat_map(|hook| hook(output)).collect()
}

/// The functions whose source map [`holds_in_output`] and [`check_output`] need.
pub fn functions_to_map(
    context: Context,
    findings: &[Finding],
    binary: &Binary,
    device: Option<&[String]>,
) -> Vec<ItemId> {
    let module = context.module;
    let functions = module.definitions().map(|(id, _)| id);
    // Any function may be the one that needs the capability.
    if !capability::device::missing(binary, device).is_empty() {
        return functions.collect();
    }

    let mut to_confirm = FxHashSet::default();
    for finding in findings {
        if finding.claim != Claim::Advice
            && needs_output(finding)
            && let Some(site) = finding.site
        {
            to_confirm.insert(module.item_at(site.start));
        }
    }
    let has_access_chains =
        |id: ItemId| context.is_shader() && module[id].has_opcode(Opcode::GetElementPtr);
    functions.filter(|&id| to_confirm.contains(&id) || has_access_chains(id)).collect()
}

/// Whether a finding holds in an output that the tools have accepted. `None` if its rule cannot
/// tell from an output.
pub fn holds_in_output(output: &Output, finding: &mut Finding) -> Option<bool> {
    let holds_in = rule_of(finding).holds_in?;
    Some(holds_in(output, finding))
}

/// Whether only an output can tell if the finding holds.
pub fn needs_output(finding: &Finding) -> bool {
    rule_of(finding).holds_in.is_some()
}

/// Keeps the first finding for each subject and the best for each instruction, in the order of the
/// text. The notes of one rule become one.
pub fn deduplicate(module: &Module, mut findings: Vec<Finding>) -> Vec<Finding> {
    // The backend emits the globals while it compiles a function, so without one none can fail.
    if !findings.is_empty() && module.definitions().next().is_none() {
        findings.retain(|finding| finding.is_about_syntax || finding.claim == Claim::Advice);
    }

    keep_those_that_hold(module, &mut findings);

    findings.sort_by_key(|finding| (finding.diagnostic.severity, finding.diagnostic.span.start));
    findings = Finding::merge_by(findings, |finding| {
        Some((finding.diagnostic.code, finding.subject.clone()?))
    });

    findings.sort_by_cached_key(|finding| (finding.diagnostic.severity, rank(finding)));
    findings = Finding::merge_by(findings, InstructionKey::of);

    findings.sort_by_key(|finding| finding.diagnostic.span.start);
    Finding::fold_notes(findings)
}

fn keep_those_that_hold(module: &Module, findings: &mut Vec<Finding>) {
    for rule in RULES {
        let Some(hook) = rule.in_module else { continue };
        let mut of_rule: Vec<_> =
            findings.extract_if(.., |finding| finding.diagnostic.code == rule.code).collect();
        if !of_rule.is_empty() {
            hook(module, &mut of_rule);
            findings.append(&mut of_rule);
        }
    }
}

/// One instruction gets one finding, except that each missing extension and each misspelled name
/// needs a fix of its own.
#[derive(PartialEq, Eq, Hash)]
struct InstructionKey {
    site: Span,
    extension: Option<String>,
    syntax_error: Option<Span>,
}

impl InstructionKey {
    fn of(finding: &Finding) -> Option<Self> {
        Some(Self {
            site: finding.site?,
            extension: finding.extension.clone(),
            syntax_error: finding.is_about_syntax.then_some(finding.diagnostic.span),
        })
    }
}

/// The rules that hold for the module's target.
fn rules(context: &Context) -> impl Iterator<Item = &'static Rule> + use<> {
    let is_spirv = context.target.is_some();
    RULES.iter().copied().filter(move |rule| is_spirv || rule.is_portable)
}

fn rule_of(finding: &Finding) -> &'static Rule {
    RULES[rank(finding)]
}

/// The position of the finding's rule in [`RULES`].
fn rank(finding: &Finding) -> usize {
    let position = RULES.iter().position(|rule| rule.code == finding.diagnostic.code);
    position.expect("each finding comes from a rule")
}
