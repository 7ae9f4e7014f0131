//! Runs the rules, and keeps their findings to one for each fault.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Severity, Span};
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::{
    Builtin, FloatKind, Instruction, ItemId, ItemKind, Module, Opcode, Operand, Operation, Type,
    Value,
};

use spirv_lens_spirv::Binary;

use super::{At, Check, Context, Output, RULES, Rule, capability, global};
use crate::{Claim, Finding};

/// A failure of the tools on one of so many instructions that depend on a fault is taken for that
/// fault.
const MOST_DEPENDENTS: usize = 64;

fn rules(context: &Context) -> impl Iterator<Item = &'static Rule> + use<> {
    let is_spirv = context.target.is_some();
    RULES.iter().copied().filter(move |rule| is_spirv || rule.is_portable)
}

/// The findings that depend only on this item and on those that it names.
pub fn check_item(context: Context, id: ItemId, pointees: &Pointees) -> Vec<Finding> {
    let check = Check::new(context, id, pointees);
    let mut driver = Driver { check: &check, findings: Vec::new(), types: FxHashMap::default() };
    match &check.item.kind {
        ItemKind::Function(function) if function.body.is_some() => {
            driver.ty(&function.result, check.head(id), None);
            for parameter in &function.parameters {
                let types = [&parameter.ty]
                    .into_iter()
                    .chain(parameter.pointee.as_ref().map(|pointee| &pointee.ty));
                types.for_each(|ty| driver.ty(ty, check.span(parameter.span), None));
            }
            function.instructions().iter().enumerate().for_each(|each| driver.instruction(each));
        }
        ItemKind::Global(variable) => {
            variable
                .initializer
                .iter()
                .for_each(|value| value.walk(&mut |inner| driver.constant(inner, None)));
            if global::is_skipped_list(&check) {
                driver.findings = driver.findings.into_iter().map(Finding::softened).collect();
            } else {
                driver.ty(&Type::Pointer(variable.address_space), check.head(id), None);
                // The backend gives a whole variable of this type another one.
                if !matches!(&variable.ty, Type::Array(array) if array.length == 0) {
                    driver.ty(&variable.ty, check.span(variable.type_span), None);
                }
            }
        }
        _ => {}
    }
    let mut findings = driver.findings;
    findings.extend(rules(&context).filter_map(|rule| rule.item).flat_map(|hook| hook(&check)));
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
    let lacks_capability = capability::device::missing(binary, device).next().is_some();
    let judged =
        findings.iter().filter(|finding| finding.claim != Claim::Advice && needs_output(finding));
    let judged: FxHashSet<ItemId> =
        judged.filter_map(|finding| Some(context.module.item_at(finding.site?.start))).collect();
    let is_wanted = |id: &ItemId| {
        lacks_capability
            || judged.contains(id)
            || context.is_shader() && context.module[*id].text.contains("getelementptr")
    };
    context.module.definitions().map(|(id, _)| id).filter(is_wanted).collect()
}

/// Whether a finding holds in an output that the tools have accepted. `None` if its rule cannot
/// tell from an output.
pub fn holds_in_output(output: &Output, finding: &mut Finding) -> Option<bool> {
    Some(rule_of(finding).holds_in?(output, finding))
}

/// Whether only an output can tell if the finding holds.
pub fn needs_output(finding: &Finding) -> bool {
    rule_of(finding).holds_in.is_some()
}

fn rank(finding: &Finding) -> usize {
    RULES
        .iter()
        .position(|rule| rule.code == finding.diagnostic.code)
        .expect("each finding comes from a rule")
}

fn rule_of(finding: &Finding) -> &'static Rule {
    RULES[rank(finding)]
}

/// Keeps the first finding for each subject and the best for each instruction, in the order of the
/// text.
pub fn deduplicate(module: &Module, mut findings: Vec<Finding>) -> Vec<Finding> {
    // The backend emits the globals while it compiles a function.
    if !findings.is_empty() && module.definitions().next().is_none() {
        findings.retain(|finding| finding.is_about_syntax || finding.claim == Claim::Advice);
    }
    findings.sort_by_key(|finding| (finding.diagnostic.severity, finding.diagnostic.span.start));
    let mut findings = Finding::merge_by(findings, |finding| {
        Some((finding.diagnostic.code, finding.subject.clone()?))
    });
    findings.sort_by_cached_key(|finding| (finding.diagnostic.severity, rank(finding)));
    // Each missing extension and each misspelled name needs a fix of its own.
    let own_fix = |finding: &Finding| {
        (finding.extension.clone(), finding.is_about_syntax.then_some(finding.diagnostic.span))
    };
    let mut findings =
        Finding::merge_by(findings, |finding| Some((finding.site?, own_fix(finding))));
    findings.sort_by_key(|finding| finding.diagnostic.span.start);
    findings
}

struct Driver<'a> {
    check: &'a Check<'a>,
    findings: Vec<Finding>,
    /// Each unusual type seen so far, with the indices of its findings.
    types: FxHashMap<Type, std::ops::Range<usize>>,
}

type Hook = fn(&Check, &At) -> Option<Finding>;

impl<'a> Driver<'a> {
    fn instruction(&mut self, (index, instruction): (usize, &'a Instruction)) {
        let (operation, span) = (&instruction.operation, self.check.span(instruction.span));
        if operation.opcode == Opcode::Invalid || operation.calls("llvm.dbg.") {
            return;
        }
        self.operation(operation, span, Some((index, instruction)), false);
        operation.walk(&mut |operand| self.constant(operand, Some((index, instruction))));
        operation.types(&mut |ty| self.ty(ty, span, Some(index)));
    }

    fn constant(&mut self, operand: &'a Operand, instruction: Option<(usize, &'a Instruction)>) {
        if let Value::Expression(operation) = &operand.value {
            self.operation(operation, self.check.span(operand.span), instruction, true);
        }
    }

    fn operation(
        &mut self,
        operation: &'a Operation,
        span: Span,
        instruction: Option<(usize, &'a Instruction)>,
        is_constant: bool,
    ) {
        /// For other targets, then for SPIR-V.
        static HOOKS: LazyLock<[Vec<Hook>; 2]> = LazyLock::new(|| {
            [false, true].map(|all| {
                RULES
                    .iter()
                    .filter(|rule| all || rule.is_portable)
                    .filter_map(|rule| rule.operation)
                    .collect()
            })
        });
        let check = self.check;
        let builtin = operation.callee().and_then(|name| Builtin::decode(name.as_text()?));
        let builtin = builtin
            .filter(|_| check.callee(operation).is_some_and(|(_, callee)| callee.body.is_none()));
        let at = At { operation, span, instruction, is_constant, builtin };
        for hook in &HOOKS[usize::from(check.target.is_some())] {
            if let Some(finding) = hook(check, &at) {
                self.push(finding, instruction.map(|(index, _)| index));
            }
        }
    }

    fn ty(&mut self, ty: &Type, span: Span, instruction: Option<usize>) {
        let check = self.check;
        if check.target.is_none() || is_ordinary(check, ty) {
            return;
        }
        if let Some(known) = self.types.get(ty) {
            self.findings[known.clone()].iter_mut().for_each(|finding| finding.covers.push(span));
            return;
        }
        let first = self.findings.len();
        for inner in check
            .module
            .types_within(vec![ty])
            .into_iter()
            .filter(|inner| !is_ordinary(check, inner))
        {
            for hook in RULES.iter().filter_map(|rule| rule.ty) {
                if let Some(finding) = hook(check, inner, span) {
                    let holder = check.module.definition_holding(ty, inner).filter(|_| inner != ty);
                    let link = |finding: Finding, id: ItemId| {
                        finding
                            .related(check.whole(id), format!("{} contains it", check.name_of(id)))
                    };
                    self.push(holder.into_iter().fold(finding, link), instruction);
                }
            }
        }
        if first == self.findings.len()
            || instruction.is_none_or(|index| check.uses().is_live(index))
        {
            self.types.insert(ty.clone(), first..self.findings.len());
        }
    }

    fn push(&mut self, mut finding: Finding, instruction: Option<usize>) {
        let check = self.check;
        if let Some(index) = instruction {
            let span = |index: usize| check.span(check.instructions()[index].span);
            finding.site = Some(span(index));
            if finding.claim != Claim::Advice && !finding.is_about_syntax {
                finding.covers.extend(
                    check.uses().dependents(index, MOST_DEPENDENTS, |_| true).into_iter().map(span),
                );
                if !check.uses().is_live(index) {
                    finding = finding
                        .softened()
                        .note("nothing uses this value yet, so the backend drops it");
                }
            }
        } else if finding.diagnostic.severity == Severity::Error && check.function.is_none() {
            finding.site = Some(finding.diagnostic.span);
        }
        self.findings.push(finding);
    }
}

/// Whether no rule can object to the type. This is asked of every operand, so it opens nothing.
fn is_ordinary(check: &Check, ty: &Type) -> bool {
    match ty {
        Type::Void
        | Type::Label
        | Type::Metadata
        | Type::Token
        | Type::Unknown
        | Type::Integer(1 | 8 | 16 | 32 | 64) => true,
        Type::Float(kind) => matches!(kind, FloatKind::Half | FloatKind::Float | FloatKind::Double),
        Type::Pointer(space) => capability::storage_class::exists(check, *space),
        Type::Vector(vector) => {
            matches!(vector.length, 2..=4)
                && vector.element.is_number()
                && is_ordinary(check, &vector.element)
        }
        _ => false,
    }
}
