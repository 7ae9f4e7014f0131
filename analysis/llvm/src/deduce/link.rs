//! Carries pointees across calls, from the summaries of the functions alone.
//!
//! The backend deduces one function after the other, in the order of the text. So an earlier caller
//! types a parameter before the body can, and a later one only fills what the body has left open.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::summary::{Argument, Passed, Summary};
use super::{Pointee, Reason};
use crate::{Name, Type};

/// Of the functions that have a body and are called with a pointer, or return one.
pub type Signatures = FxHashMap<Name, Signature>;

/// The pointees of a function's parameters and result, with what its callers have added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: Option<Type>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Parameter {
    /// What an earlier caller passes. It overrules the body.
    pub early: Option<Pointee>,
    /// What a later caller passes. It counts only if the body says nothing.
    pub late: Option<Pointee>,
    /// What an earlier caller casts its argument to.
    guessed: Option<Type>,
    /// What a later caller casts its argument to.
    deduced: Option<Type>,
}

/// `functions` are in the order of the text.
pub fn link(functions: &[(&Name, &Summary)]) -> Signatures {
    let mut linker = Linker::new(functions);
    let mut transfers = linker.transfers();
    for transfer in &mut transfers {
        linker.apply_in_order(transfer);
    }
    // Callers usually come after their callees, so going backwards takes a type down a whole chain
    // of calls.
    for transfer in transfers.into_iter().rev() {
        linker.fill_open_parameter(transfer);
    }
    linker.finish()
}

/// One pointer argument of one call. The functions are given by their positions.
struct Transfer<'a> {
    caller: usize,
    callee: usize,
    argument: &'a Argument,
    /// What the callee expected when the backend came to this call.
    expected: Option<Type>,
}

struct Linker<'a> {
    functions: &'a [(&'a Name, &'a Summary)],
    /// For each function, what is known so far of its parameters.
    parameters: Vec<Vec<Parameter>>,
    is_passed_a_pointer: Vec<bool>,
}

impl<'a> Linker<'a> {
    fn new(functions: &'a [(&'a Name, &'a Summary)]) -> Self {
        let parameters = functions.iter().map(|(_, summary)| unlinked_parameters(summary));
        Self {
            functions,
            parameters: parameters.collect(),
            is_passed_a_pointer: vec![false; functions.len()],
        }
    }

    /// In the order of the text. A variadic argument has no parameter, and is left out.
    fn transfers(&self) -> Vec<Transfer<'a>> {
        let names = self.functions.iter().map(|&(name, _)| name);
        let positions: FxHashMap<&Name, usize> = names.zip(0..).collect();
        let mut transfers = Vec::new();
        for (caller, (_, summary)) in self.functions.iter().enumerate() {
            for (name, arguments) in &summary.calls {
                let Some(&callee) = positions.get(name) else { continue };
                for argument in arguments {
                    if argument.index < self.parameters[callee].len() {
                        transfers.push(Transfer { caller, callee, argument, expected: None });
                    }
                }
            }
        }
        transfers
    }

    /// What the backend does on coming to the call: the callee types a parameter that the caller
    /// passes on, and the first earlier caller types the callee's parameter.
    fn apply_in_order(&mut self, transfer: &mut Transfer) {
        let Transfer { caller, callee, argument, .. } = *transfer;
        self.is_passed_a_pointer[callee] = true;
        let caller_is_earlier = caller < callee;
        let expected = self.parameters[callee][argument.index].expected(caller_is_earlier);
        transfer.expected = expected.or_else(|| argument.named.clone());

        if let Passed::Parameter(index) = argument.passed {
            let passed_on = &mut self.parameters[caller][index];
            if passed_on.deduced.is_none() {
                passed_on.deduced = transfer.expected.clone();
            }
        }
        if caller_is_earlier
            && self.parameters[callee][argument.index].early.is_none()
            && let Some(ty) = self.given(transfer)
        {
            let early = self.passed_by(caller, ty.clone());
            let parameter = &mut self.parameters[callee][argument.index];
            parameter.early = Some(early);
            parameter.deduced = Some(ty);
        }
    }

    /// Types the callee's parameter if nothing else has.
    fn fill_open_parameter(&mut self, transfer: Transfer) {
        let Transfer { caller, callee, argument, .. } = transfer;
        let parameter = &self.parameters[callee][argument.index];
        if parameter.deduced.is_some() || parameter.late.is_some() {
            return;
        }
        let mut given = self.given(&transfer);
        if given.is_none()
            && let Passed::Parameter(index) = argument.passed
            && let Some(late) = &self.parameters[caller][index].late
        {
            given = Some(late.ty.clone());
        }
        if let Some(ty) = given {
            self.parameters[callee][argument.index].late = Some(self.passed_by(caller, ty));
        }
    }

    /// The argument's pointee, after any cast to what the callee expects.
    fn given(&self, transfer: &Transfer) -> Option<Type> {
        if transfer.expected.is_some() {
            return transfer.expected.clone();
        }
        pointee_of(&transfer.argument.passed, &self.parameters[transfer.caller])
    }

    fn passed_by(&self, caller: usize, ty: Type) -> Pointee {
        let (name, _) = self.functions[caller];
        Pointee { ty, reason: Reason::Caller(Arc::new(name.clone())) }
    }

    fn finish(self) -> Signatures {
        let mut signatures = Signatures::default();
        for (position, parameters) in self.parameters.into_iter().enumerate() {
            let (name, summary) = self.functions[position];
            let result = summary.result.as_ref().and_then(|result| pointee_of(result, &parameters));
            if self.is_passed_a_pointer[position] || result.is_some() {
                signatures.insert(name.clone(), Signature { parameters, result });
            }
        }
        signatures
    }
}

impl Parameter {
    /// What a caller casts its argument to.
    pub fn expected(&self, caller_is_earlier: bool) -> Option<Type> {
        if caller_is_earlier { self.guessed.clone() } else { self.deduced.clone() }
    }
}

/// The parameters as the function's own body has them.
fn unlinked_parameters(summary: &Summary) -> Vec<Parameter> {
    let pairs = summary.parameters.iter().cloned().zip(summary.guesses.iter().cloned());
    pairs
        .map(|(deduced, guessed)| Parameter { early: None, late: None, guessed, deduced })
        .collect()
}

/// `parameters` are those of the function that the pointer leaves.
fn pointee_of(passed: &Passed, parameters: &[Parameter]) -> Option<Type> {
    match passed {
        Passed::Pointee(ty) => Some(ty.clone()),
        Passed::Parameter(index) => parameters[*index].deduced.clone(),
        Passed::Copy(index, otherwise) => {
            Some(parameters[*index].deduced.as_ref().unwrap_or(otherwise).clone())
        }
    }
}
