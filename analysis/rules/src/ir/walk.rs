//! Shows each operation and each unusual type of an item to the rules, in one pass.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Severity, Span};
use spirv_lens_llvm::view::OperationView;
use spirv_lens_llvm::{
    Builtin, FloatKind, Function, Global, Instruction, ItemId, ItemKind, Opcode, Operand,
    Operation, Type,
};

use super::{At, Check, OperationHook, RULES, capability, global, types};
use crate::{Claim, Finding};

/// A failure of the tools on one of so many instructions that depend on a fault is taken for that
/// fault.
const MOST_DEPENDENTS: usize = 64;

pub(super) fn check_operations_and_types(check: &Check) -> Vec<Finding> {
    let mut walk = Walk { check, findings: Vec::new(), types: FxHashMap::default() };
    match &check.item.kind {
        ItemKind::Function(function) if function.body.is_some() => walk.function(function),
        ItemKind::Global(variable) => walk.global(variable),
        _ => {}
    }
    walk.findings
}

struct Walk<'a> {
    check: &'a Check<'a>,
    findings: Vec<Finding>,
    /// Each unusual type seen so far, with the indices of its findings.
    types: FxHashMap<Type, Range<usize>>,
}

impl<'a> Walk<'a> {
    fn function(&mut self, function: &'a Function) {
        let check = self.check;
        self.ty(&function.result, check.head(check.id), None);
        for parameter in &function.parameters {
            let span = check.span(parameter.span);
            self.ty(&parameter.ty, span, None);
            if let Some(pointee) = &parameter.pointee {
                self.ty(&pointee.ty, span, None);
            }
        }
        for (index, instruction) in function.instructions().iter().enumerate() {
            self.instruction(index, instruction);
        }
    }

    fn global(&mut self, variable: &'a Global) {
        let check = self.check;
        if let Some(initializer) = &variable.initializer {
            initializer.walk(&mut |operand| self.operand(operand, None));
        }
        if global::is_skipped_list(check) {
            self.findings = self.findings.drain(..).map(Finding::softened).collect();
            return;
        }
        self.ty(&Type::Pointer(variable.address_space), check.head(check.id), None);
        // The backend gives a variable that is an empty array another type.
        let is_empty_array = matches!(&variable.ty, Type::Array(array) if array.length == 0);
        if !is_empty_array {
            let first = self.findings.len();
            self.ty(&variable.ty, check.span(variable.type_span), None);
            // What the tools say of a variable's type is put on its name.
            for finding in &mut self.findings[first..] {
                finding.covers.push(check.head(check.id));
            }
        }
    }

    fn instruction(&mut self, index: usize, instruction: &'a Instruction) {
        let operation = &instruction.operation;
        if operation.opcode == Opcode::Invalid || operation.calls("llvm.dbg.") {
            return;
        }
        let at = self.at(self.check.view().instruction(instruction), Some((index, instruction)));
        self.operation(&at);
        operation.walk(&mut |operand| self.operand(operand, at.instruction));
        operation.types(&mut |ty| {
            // Once a type is at fault, the tools may fail on any use of it.
            let is_split = types::vector_size::may_be_split(self.check, operation, ty)
                && !self.types.contains_key(ty);
            self.ty(if is_split { ty.scalar() } else { ty }, at.span, Some(index));
        });
    }

    fn operand(&mut self, operand: &'a Operand, instruction: Option<(usize, &'a Instruction)>) {
        if let Some(expression) = self.check.view().expression(operand) {
            self.operation(&At { is_constant: true, ..self.at(expression, instruction) });
        }
    }

    fn at(&self, view: OperationView<'a>, instruction: Option<(usize, &'a Instruction)>) -> At<'a> {
        At {
            view,
            span: self.check.span(view.span),
            instruction,
            is_constant: false,
            builtin: called_builtin(self.check, view.operation),
        }
    }

    fn operation(&mut self, at: &At) {
        debug_assert!(is_passed_over_rightly(self.check, at));
        for hook in operation_hooks(self.check, at.opcode) {
            if let Some(finding) = hook(self.check, at) {
                self.push(finding, at.instruction.map(|(index, _)| index));
            }
        }
    }

    /// Checks a type and those inside it, where the item first uses it.
    fn ty(&mut self, ty: &Type, span: Span, instruction: Option<usize>) {
        let check = self.check;
        if check.target.is_none() || is_ordinary(check, ty) {
            return;
        }
        if let Some(known) = self.types.get(ty) {
            for finding in &mut self.findings[known.clone()] {
                finding.covers.push(span);
            }
            return;
        }

        let first = self.findings.len();
        let parts = check
            .shared
            .faulty_parts
            .find(check.module, ty, |inner| FaultyPart::of(check, ty, inner, span));
        for part in &*parts {
            for finding in type_findings(check, &part.ty, span) {
                self.push(part.linked_to_definition(check, finding), instruction);
            }
        }

        // In dead code a fault is only a warning, so a later use has to report it again.
        let found = first..self.findings.len();
        if found.is_empty() || instruction.is_none_or(|index| check.uses().is_live(index)) {
            self.types.insert(ty.clone(), found);
        }
    }

    fn push(&mut self, mut finding: Finding, instruction: Option<usize>) {
        let is_in_global = self.check.function.is_none();
        if let Some(index) = instruction {
            finding = attach_to_instruction(self.check, finding, index);
        } else if is_in_global && finding.diagnostic.severity == Severity::Error {
            finding.site = Some(finding.diagnostic.span);
        }
        self.findings.push(finding);
    }
}

/// These run for every instruction, so they are picked out of the rules only once.
fn operation_hooks(check: &Check, opcode: Opcode) -> &'static [OperationHook] {
    static BY_OPCODE: LazyLock<Vec<Vec<OperationHook>>> = LazyLock::new(|| {
        let hooks_for = |opcode| {
            RULES
                .iter()
                .filter(|rule| rule.sees(opcode))
                .filter_map(|rule| rule.operation)
                .collect()
        };
        Opcode::ALL.iter().copied().map(hooks_for).collect()
    });
    static PORTABLE: LazyLock<Vec<OperationHook>> = LazyLock::new(|| {
        RULES.iter().filter(|rule| rule.is_portable).filter_map(|rule| rule.operation).collect()
    });
    if check.target.is_some() { &BY_OPCODE[opcode as usize] } else { &PORTABLE }
}

fn is_passed_over_rightly(check: &Check, at: &At) -> bool {
    let mut others =
        RULES.iter().filter(|rule| !rule.sees(at.opcode)).filter_map(|rule| rule.operation);
    check.target.is_none() || others.all(|hook| hook(check, at).is_none())
}

/// The decoded name of the callee, if that is declared without a body.
fn called_builtin<'a>(check: &Check<'a>, operation: &Operation) -> Option<&'a Builtin> {
    check.shared.builtins.get(operation.callee()?)
}

fn type_findings(check: &Check, ty: &Type, span: Span) -> Vec<Finding> {
    let hooks = RULES.iter().filter_map(|rule| rule.ty);
    hooks.filter_map(|hook| hook(check, ty, span)).collect()
}

/// A type that a rule objects to, inside one that an item uses.
#[derive(Debug)]
pub(super) struct FaultyPart {
    ty: Type,
    /// The definition of the named type that brings it in.
    holder: Option<ItemId>,
}

impl FaultyPart {
    fn of(check: &Check, outer: &Type, inner: &Type, span: Span) -> Option<Self> {
        if is_ordinary(check, inner) || type_findings(check, inner, span).is_empty() {
            return None;
        }
        let holder =
            if inner == outer { None } else { check.module.definition_holding(outer, inner) };
        Some(Self { ty: inner.clone(), holder })
    }

    /// The use does not show a part of a named type.
    fn linked_to_definition(&self, check: &Check, finding: Finding) -> Finding {
        let Some(id) = self.holder else { return finding };
        finding.related(check.whole(id), format!("{} contains it", check.name_of(id)))
    }
}

/// A predicted failure may also show in the users of the instruction, and not at all in dead code.
fn attach_to_instruction(check: &Check, finding: Finding, index: usize) -> Finding {
    let span_of = |index: usize| check.span(check.instructions()[index].span);
    let finding = finding.with_site(span_of(index));
    if finding.claim == Claim::Advice || finding.is_about_syntax {
        return finding;
    }
    let dependents = check.uses().dependents(index, MOST_DEPENDENTS, |_| true);
    let finding = finding.covering(dependents.into_iter().map(span_of));
    if check.uses().is_live(index) {
        return finding;
    }
    finding.softened().note("nothing uses this value yet, so the backend drops it")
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
