//! What attributes and metadata promise about a value. One that breaks the promise is poison.

use spirv_lens_llvm::Instruction;
use spirv_lens_llvm::view::{Argument, Attributes, Integer};

use super::function::Scope;
use crate::code::{Classes, FlawKind, IntOp, Lane, Lowered, Scalar, Value};

impl<'a> Scope<'a> {
    /// The value that a parameter has inside its function.
    pub(super) fn as_parameter(&self, attributes: &Attributes, value: Value) -> Lowered<Value> {
        let (Some(ty), &[source]) = (attributes.ty("byval"), &value[..]) else {
            return Ok(self.as_promised(attributes, value));
        };
        let size = self.code.size(self.lowering.types.size(ty)?);
        let copy = self.code.allocate(size);
        self.code.copy(copy, source, size, false);
        Ok(vec![copy])
    }

    pub(super) fn as_promised(&self, attributes: &Attributes, mut value: Value) -> Value {
        let code = self.code;
        if let Some(range) = attributes.range() {
            value = self.within(&[range.start.clone(), range.end.clone()], value);
        }
        if let Some(Argument::Words(words)) = attributes.argument("nofpclass") {
            let classes =
                words.iter().fold(Classes::empty(), |all, each| all | classes_named(&each.word));
            for lane in value.iter_mut().filter(|lane| lane.scalar.is_float()) {
                *lane = code.flawed_if(code.is_in(classes, *lane), FlawKind::BrokenPromise, *lane);
            }
        }
        value
    }

    pub(super) fn as_attached(&self, instruction: &Instruction, value: Value) -> Value {
        let range = self.view.attached(&instruction.attachments, "range");
        match range.and_then(|range| self.view.integers(&range)) {
            Some(bounds) => self.within(&bounds, value),
            None => value,
        }
    }

    /// `bounds` has the start and the end of each range. A range may wrap around.
    fn within(&self, bounds: &[Integer], value: Value) -> Value {
        let code = self.code;
        let constrain = |lane: Lane| {
            let mut is_inside = code.number(Scalar::BOOL, bounds.is_empty().into());
            for range in bounds.chunks_exact(2) {
                let [start, end] = [&range[0], &range[1]]
                    .map(|bound| code.wide_constant(lane.scalar, bound.words()));
                let is_in_this = code.int(
                    IntOp::ULess,
                    code.int(IntOp::Sub, lane, start),
                    code.int(IntOp::Sub, end, start),
                );
                is_inside = code.int(IntOp::Or, is_inside, is_in_this);
            }
            code.flawed_if(code.not(is_inside), FlawKind::BrokenPromise, lane)
        };
        value.into_iter().map(constrain).collect()
    }
}

fn classes_named(word: &str) -> Classes {
    match word {
        "all" => Classes::all(),
        "nan" => Classes::NAN,
        "snan" => Classes::SIGNALLING_NAN,
        "qnan" => Classes::QUIET_NAN,
        "inf" => Classes::INFINITY,
        "ninf" => Classes::NEGATIVE_INFINITY,
        "pinf" => Classes::POSITIVE_INFINITY,
        "norm" => Classes::NORMAL,
        "nnorm" => Classes::NEGATIVE_NORMAL,
        "pnorm" => Classes::POSITIVE_NORMAL,
        "sub" => Classes::NEGATIVE_SUBNORMAL | Classes::POSITIVE_SUBNORMAL,
        "nsub" => Classes::NEGATIVE_SUBNORMAL,
        "psub" => Classes::POSITIVE_SUBNORMAL,
        "zero" => Classes::NEGATIVE_ZERO | Classes::POSITIVE_ZERO,
        "nzero" => Classes::NEGATIVE_ZERO,
        "pzero" => Classes::POSITIVE_ZERO,
        _ => Classes::empty(),
    }
}
