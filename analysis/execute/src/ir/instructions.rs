//! The instructions and constant expressions that compute a value.

use spirv_lens_llvm::view::{FloatPredicate, IntegerPredicate, OperationFlags, OperationView};
use spirv_lens_llvm::{Opcode, Type};

use super::function::Scope;
use crate::code::{
    Classes, FlawKind, FloatOp, Freedom, IntOp, Lane, Lowered, Promises, Relations, Unmodelled,
    Value, has_types,
};
use crate::library::{Call, Modifiers};

impl<'a> Scope<'a> {
    /// `ty` is the type of the result.
    pub(super) fn operation(
        &self,
        view: OperationView<'a>,
        ty: &Type,
        modifiers: Modifiers,
    ) -> Lowered<Value> {
        let operation = view.operation;
        let result = self.lowering.types.flat(ty)?;
        let name = operation.opcode.keyword();
        let call =
            Call { code: self.code, name, result: &result.scalars, arguments: &[], modifiers };
        if !operation.opcode.is_cast() {
            call.check_rounding()?;
        }
        let flags = view.flags();
        let outer_freedom = self.code.freedom.replace(freedom(flags));
        let value = match operation.opcode {
            Opcode::Call => self.call(view, call),
            Opcode::Alloca
            | Opcode::Load
            | Opcode::Store
            | Opcode::Fence
            | Opcode::CmpXchg
            | Opcode::AtomicRmw
            | Opcode::GetElementPtr => self.memory_operation(view, flags, ty),
            _ => {
                let arguments = self.values(&operation.operands)?;
                self.on_values(view, flags, Call { arguments: &arguments, ..call })
            }
        }?;
        self.code.freedom.set(outer_freedom);
        if !has_types(&value, &result.scalars) {
            let name = operation.callee().map_or(name.to_owned(), |callee| callee.bare());
            return Err(Unmodelled(format!("`{name}` with these types")));
        }
        Ok(value)
    }

    fn on_values(
        &self,
        view: OperationView<'a>,
        flags: OperationFlags,
        call: Call,
    ) -> Lowered<Value> {
        let code = self.code;
        let int = |op: IntOp| call.each(|[x, y]| code.int_promising(op, promises(flags), x, y));
        let float = |op: FloatOp| call.each(|[x, y]| code.float(op, x, y));
        match view.operation.opcode {
            Opcode::Add => int(IntOp::Add),
            Opcode::Sub => int(IntOp::Sub),
            Opcode::Mul => int(IntOp::Mul),
            Opcode::UDiv => int(IntOp::UDiv),
            Opcode::SDiv => int(IntOp::SDiv),
            Opcode::URem => int(IntOp::URem),
            Opcode::SRem => int(IntOp::SRem),
            Opcode::Shl => int(IntOp::Shl),
            Opcode::LShr => int(IntOp::LShr),
            Opcode::AShr => int(IntOp::AShr),
            Opcode::And => int(IntOp::And),
            Opcode::Or => int(IntOp::Or),
            Opcode::Xor => int(IntOp::Xor),
            Opcode::FAdd => float(FloatOp::Add),
            Opcode::FSub => float(FloatOp::Sub),
            Opcode::FMul => float(FloatOp::Mul),
            Opcode::FDiv => float(FloatOp::Div),
            Opcode::FRem => call.each(|[x, y]| code.exact(libm::fmod, x, y)),
            Opcode::FNeg => call.each(|[x]| self.as_flagged(code.float_negated(x))),
            Opcode::ICmp => {
                let predicate = view.integer_predicate().ok_or_else(Unmodelled::malformed)?;
                call.each(|[x, y]| self.compare_integers(predicate, promises(flags), x, y))
            }
            Opcode::FCmp => {
                let predicate = view.float_predicate().ok_or_else(Unmodelled::malformed)?;
                call.each(|[x, y]| code.compare(relations(predicate), x, y))
            }
            Opcode::Select => {
                call.each(|[condition, x, y]| self.as_flagged(code.select(condition, x, y)))
            }
            Opcode::Freeze => call.each(|[x]| code.freeze(x)),
            opcode if opcode.is_cast() => self.cast(opcode, flags, call),
            _ => self.on_members(view, call),
        }
    }

    /// Applies `nnan` and `ninf` to a result that no float operation has computed.
    pub(super) fn as_flagged(&self, x: Lane) -> Lane {
        let (code, freedom) = (self.code, self.code.freedom.get());
        let mut ruled_out = Classes::empty();
        ruled_out.set(Classes::NAN, freedom.contains(Freedom::NO_NANS));
        ruled_out.set(Classes::INFINITY, freedom.contains(Freedom::NO_INFINITIES));
        if ruled_out.is_empty() || !x.scalar.is_float() {
            return x;
        }
        code.flawed_if(code.is_in(ruled_out, x), FlawKind::BrokenPromise, x)
    }

    fn compare_integers(
        &self,
        predicate: IntegerPredicate,
        promises: Promises,
        x: Lane,
        y: Lane,
    ) -> Lane {
        let (x, y) = (self.code.bits_of(x), self.code.bits_of(y));
        let (op, x, y) = match predicate {
            IntegerPredicate::Equal => (IntOp::Equal, x, y),
            IntegerPredicate::NotEqual => (IntOp::NotEqual, x, y),
            IntegerPredicate::UnsignedLess => (IntOp::ULess, x, y),
            IntegerPredicate::UnsignedLessOrEqual => (IntOp::ULessOrEqual, x, y),
            IntegerPredicate::UnsignedGreater => (IntOp::ULess, y, x),
            IntegerPredicate::UnsignedGreaterOrEqual => (IntOp::ULessOrEqual, y, x),
            IntegerPredicate::SignedLess => (IntOp::SLess, x, y),
            IntegerPredicate::SignedLessOrEqual => (IntOp::SLessOrEqual, x, y),
            IntegerPredicate::SignedGreater => (IntOp::SLess, y, x),
            IntegerPredicate::SignedGreaterOrEqual => (IntOp::SLessOrEqual, y, x),
        };
        self.code.int_promising(op, promises, x, y)
    }

    fn cast(&self, opcode: Opcode, flags: OperationFlags, call: Call) -> Lowered<Value> {
        let [operand] = call.values()?;
        let is_signed = matches!(opcode, Opcode::SExt | Opcode::FPToSI | Opcode::SIToFP);
        let converted = match opcode {
            Opcode::BitCast => return self.code.reinterpret(operand, call.result),
            Opcode::AddrSpaceCast => return Ok(operand.to_vec()),
            // Nothing tells whether its operand has a sign.
            Opcode::Trunc if call.modifiers.saturates => {
                return Err(Unmodelled("a `trunc` that saturates".to_owned()));
            }
            _ => call.converted(is_signed, is_signed)?,
        };
        let pairs = operand.iter().zip(converted);
        Ok(pairs.map(|(&x, result)| self.as_flagged_cast(flags, x, result)).collect())
    }

    /// The result of a cast of `x`, which is poison where a flag does not hold.
    fn as_flagged_cast(&self, flags: OperationFlags, x: Lane, result: Lane) -> Lane {
        let code = self.code;
        let wraps = |is_signed: bool| {
            code.int(IntOp::NotEqual, x, code.resize(result, x.scalar, is_signed))
        };
        let mut result = self.as_flagged(result);
        if flags.contains(OperationFlags::NO_UNSIGNED_WRAP) {
            result = code.flawed_if(wraps(false), FlawKind::BrokenPromise, result);
        }
        if flags.contains(OperationFlags::NO_SIGNED_WRAP) {
            result = code.flawed_if(wraps(true), FlawKind::BrokenPromise, result);
        }
        if flags.contains(OperationFlags::NON_NEGATIVE) {
            result = code.flawed_if(code.is_negative(x), FlawKind::BrokenPromise, result);
        }
        result
    }

    /// The operations on the lanes of a vector, and on the members of an aggregate.
    fn on_members(&self, view: OperationView<'a>, call: Call) -> Lowered<Value> {
        let (code, operation) = (self.code, view.operation);
        let member = || {
            let indices = operation.aggregate_indices().ok_or_else(Unmodelled::malformed)?;
            self.lowering.types.lanes_of_member(&operation.operands[0].ty, indices)
        };
        match (operation.opcode, call.arguments) {
            (Opcode::ExtractElement, _) => {
                let [vector, index] = call.values()?;
                Ok(vec![code.lane_at(vector, index[0])])
            }
            (Opcode::InsertElement, _) => {
                let [vector, new, index] = call.values()?;
                Ok(code.with_lane_at(vector, index[0], new[0]))
            }
            (Opcode::ShuffleVector, [first, second, _]) => {
                let (lanes, scalar) = ([&first[..], second].concat(), call.scalar()?);
                let pick = |source: Option<u32>| {
                    source.and_then(|source| lanes.get(source as usize).copied())
                };
                let mask = operation.shuffle_mask().ok_or_else(Unmodelled::malformed)?;
                Ok(mask
                    .map(|source| {
                        pick(source).unwrap_or_else(|| code.undefined(scalar, FlawKind::Undefined))
                    })
                    .collect())
            }
            (Opcode::ExtractValue, [aggregate]) => {
                Ok(aggregate.get(member()?).ok_or_else(Unmodelled::malformed)?.to_vec())
            }
            (Opcode::InsertValue, [aggregate, new]) => {
                let member = member()?;
                let (Some(before), Some(after)) =
                    (aggregate.get(..member.start), aggregate.get(member.end..))
                else {
                    return Err(Unmodelled::malformed());
                };
                Ok([before, new, after].concat())
            }
            (Opcode::Invalid, _) => {
                Err(Unmodelled("an instruction that does not parse".to_owned()))
            }
            _ => call.unknown(),
        }
    }
}

fn promises(flags: OperationFlags) -> Promises {
    let mut promises = Promises::empty();
    promises.set(Promises::NO_UNSIGNED_WRAP, flags.contains(OperationFlags::NO_UNSIGNED_WRAP));
    promises.set(Promises::NO_SIGNED_WRAP, flags.contains(OperationFlags::NO_SIGNED_WRAP));
    promises.set(Promises::EXACT, flags.contains(OperationFlags::EXACT));
    promises.set(Promises::DISJOINT, flags.contains(OperationFlags::DISJOINT));
    promises.set(Promises::SAME_SIGN, flags.contains(OperationFlags::SAME_SIGN));
    promises
}

fn freedom(flags: OperationFlags) -> Freedom {
    let rewrites = OperationFlags::ALLOW_RECIPROCAL
        | OperationFlags::ALLOW_CONTRACTION
        | OperationFlags::APPROXIMATE_FUNCTIONS
        | OperationFlags::ALLOW_REASSOCIATION;
    let mut freedom = Freedom::empty();
    freedom.set(Freedom::INEXACT, flags.intersects(rewrites));
    freedom.set(Freedom::ZERO_SIGN, flags.contains(OperationFlags::NO_SIGNED_ZEROS));
    freedom.set(Freedom::NO_NANS, flags.contains(OperationFlags::NO_NANS));
    freedom.set(Freedom::NO_INFINITIES, flags.contains(OperationFlags::NO_INFINITIES));
    freedom
}

pub(super) fn relations(predicate: FloatPredicate) -> Relations {
    const LESS: Relations = Relations::LESS;
    const EQUAL: Relations = Relations::EQUAL;
    const GREATER: Relations = Relations::GREATER;
    const UNORDERED: Relations = Relations::UNORDERED;
    match predicate {
        FloatPredicate::False => Relations::empty(),
        FloatPredicate::OrderedEqual => EQUAL,
        FloatPredicate::OrderedGreater => GREATER,
        FloatPredicate::OrderedGreaterOrEqual => GREATER | EQUAL,
        FloatPredicate::OrderedLess => LESS,
        FloatPredicate::OrderedLessOrEqual => LESS | EQUAL,
        FloatPredicate::OrderedNotEqual => LESS | GREATER,
        FloatPredicate::Ordered => LESS | EQUAL | GREATER,
        FloatPredicate::UnorderedEqual => UNORDERED | EQUAL,
        FloatPredicate::UnorderedGreater => UNORDERED | GREATER,
        FloatPredicate::UnorderedGreaterOrEqual => UNORDERED | GREATER | EQUAL,
        FloatPredicate::UnorderedLess => UNORDERED | LESS,
        FloatPredicate::UnorderedLessOrEqual => UNORDERED | LESS | EQUAL,
        FloatPredicate::UnorderedNotEqual => UNORDERED | LESS | GREATER,
        FloatPredicate::Unordered => UNORDERED,
        FloatPredicate::True => Relations::all(),
    }
}
