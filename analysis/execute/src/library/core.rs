//! SPIR-V's core instructions, as far as they need only the values of their operands.

use spirv_lens_spirv::Op;
use spirv_lens_spirv::grammar::Opcode;

use super::{Call, atomics, groups};
use crate::code::IntOp::*;
use crate::code::{
    self, Builder, Classes, CollectiveKind, Conversion, FlawKind, FloatOp, IntOp, Lane, Lowered,
    Relations, Rounding, Scalar, Scope, Space, Value,
};

pub(crate) fn instruction(opcode: &Opcode, call: Call) -> Lowered<Value> {
    let Some(op) = opcode.op else { return call.unknown() };
    if opcode.class != "Conversion" {
        call.check_rounding()?;
    }
    match opcode.class {
        "Arithmetic" => arithmetic(op, call),
        "Bit" => bits(op, call),
        "Relational_and_Logical" => relational(op, call),
        "Conversion" => conversion(op, call),
        "Atomic" => atomics::atomic(op, call),
        "Group" | "Non-Uniform" => groups::group_instruction(op, opcode.name, call),
        _ => other(op, call),
    }
}

fn arithmetic(op: Op, call: Call) -> Lowered<Value> {
    let code = call.code;
    let int = |op: IntOp| call.each(|[x, y]| code.int_promising(op, call.modifiers.promises, x, y));
    let float = |op: FloatOp| call.each(|[x, y]| code.float(op, x, y));
    let with_carry = |op: IntOp| {
        call.each_struct(|[x, y]| {
            let (result, carry) = code.with_overflow(op, false, x, y);
            (result, code.unsigned(carry, x.scalar))
        })
    };
    let extended = |is_signed: bool| {
        call.each_struct(|[x, y]| (code.int(Mul, x, y), code.high_product(is_signed, x, y)))
    };
    match op {
        Op::SNegate => call.each(|[x]| code.negated(x)),
        Op::FNegate => call.each(|[x]| code.float_negated(x)),
        Op::IAdd => int(Add),
        Op::ISub => int(Sub),
        Op::IMul => int(Mul),
        Op::UDiv => int(UDiv),
        Op::SDiv => int(SDiv),
        Op::UMod => int(URem),
        Op::SRem => call.each(|[x, y]| of_signed_remainder(code, x, y, code.int(SRem, x, y))),
        Op::SMod => call.each(|[x, y]| {
            let remainder = code.int(SRem, x, y);
            let signs_differ = code.is_negative(code.int(Xor, remainder, y));
            let needs_moving = code.int(And, code.is_nonzero(remainder), signs_differ);
            let result = code.select(needs_moving, code.int(Add, remainder, y), remainder);
            of_signed_remainder(code, x, y, result)
        }),
        Op::FAdd => float(FloatOp::Add),
        Op::FSub => float(FloatOp::Sub),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => float(FloatOp::Mul),
        Op::FDiv => float(FloatOp::Div),
        Op::FRem => call.each(|[x, y]| code.exact(libm::fmod, x, y)),
        Op::FMod => call.each(|[x, y]| code.exact(floored_remainder, x, y)),
        Op::Dot => {
            let [x, y] = call.values()?;
            Ok(vec![code.dot(x, y)])
        }
        Op::MatrixTimesVector
        | Op::VectorTimesMatrix
        | Op::MatrixTimesMatrix
        | Op::OuterProduct => call.matrix_product(),
        Op::IAddCarry => with_carry(Add),
        Op::ISubBorrow => with_carry(Sub),
        Op::UMulExtended => extended(false),
        Op::SMulExtended => extended(true),
        Op::SDot => integer_dot(call, [true, true], false),
        Op::UDot => integer_dot(call, [false, false], false),
        Op::SUDot => integer_dot(call, [true, false], false),
        Op::SDotAccSat => integer_dot(call, [true, true], true),
        Op::UDotAccSat => integer_dot(call, [false, false], true),
        Op::SUDotAccSat => integer_dot(call, [true, false], true),
        _ => call.unknown(),
    }
}

/// Vulkan leaves it open for a negative operand, unless the device has `maintenance8`.
fn of_signed_remainder(code: &Builder, x: Lane, y: Lane, result: Lane) -> Lane {
    if !code.is_shader {
        return result;
    }
    code.flawed_if(code.is_negative(code.int(Or, x, y)), FlawKind::NegativeRemainder, result)
}

/// With the sign of `y`.
fn floored_remainder(x: f64, y: f64) -> f64 {
    let remainder = libm::fmod(x, y);
    if remainder != 0.0 && (remainder < 0.0) != (y < 0.0) { remainder + y } else { remainder }
}

/// `signs` tells for each operand whether it has one.
pub(super) fn integer_dot(call: Call, signs: [bool; 2], accumulates: bool) -> Lowered<Value> {
    let code = call.code;
    // A scalar is four bytes packed together.
    let unpacked = |value: &[Lane]| {
        if value.len() == 1 {
            code.reinterpret(value, &[Scalar::I8; 4])
        } else {
            Ok(value.to_vec())
        }
    };
    let [x, y] = call.values()?;
    let mut sum = code.int_dot(&unpacked(x)?, &unpacked(y)?, signs, call.scalar()?);
    if accumulates {
        let [accumulator] = call.skip(2).scalars()?;
        sum = code.saturating(Add, signs.contains(&true), sum, accumulator);
    }
    Ok(vec![sum])
}

fn bits(op: Op, call: Call) -> Lowered<Value> {
    let code = call.code;
    let scalar = call.scalar()?;
    match op {
        Op::ShiftRightLogical => call.each(|[x, amount]| code.shift(LShr, x, amount)),
        Op::ShiftRightArithmetic => call.each(|[x, amount]| code.shift(AShr, x, amount)),
        Op::ShiftLeftLogical => call.each(|[x, amount]| code.shift(Shl, x, amount)),
        Op::BitwiseOr => call.each(|[x, y]| code.int(Or, x, y)),
        Op::BitwiseXor => call.each(|[x, y]| code.int(Xor, x, y)),
        Op::BitwiseAnd => call.each(|[x, y]| code.int(And, x, y)),
        Op::Not => call.each(|[x]| code.not(x)),
        Op::BitFieldInsert => call.each(|operands| code.with_bit_field(operands)),
        Op::BitFieldSExtract => call.each(|operands| code.bit_field(true, operands)),
        Op::BitFieldUExtract => call.each(|operands| code.bit_field(false, operands)),
        Op::BitReverse => call.each(|[x]| code.int_of(Reverse, x)),
        Op::BitCount => call.each(|[x]| code.unsigned(code.int_of(CountOnes, x), scalar)),
        _ => call.unknown(),
    }
}

fn relational(op: Op, call: Call) -> Lowered<Value> {
    const LESS: Relations = Relations::LESS;
    const EQUAL: Relations = Relations::EQUAL;
    const GREATER: Relations = Relations::GREATER;
    const UNORDERED: Relations = Relations::UNORDERED;
    let code = call.code;
    let int = |op: IntOp| call.each(|[x, y]| code.int(op, x, y));
    let swapped = |op: IntOp| call.each(|[x, y]| code.int(op, y, x));
    let float = |relations: Relations| call.each(|[x, y]| code.compare(relations, x, y));
    let class = |classes: Classes| call.each(|[x]| code.is_in(classes, x));
    match op {
        Op::Any => Ok(vec![code.reduce(Or, call.argument()?)]),
        Op::All => Ok(vec![code.reduce(And, call.argument()?)]),
        Op::IsNan => class(Classes::NAN),
        Op::IsInf => class(Classes::INFINITY),
        Op::IsFinite => class(!Classes::NOT_FINITE),
        Op::IsNormal => class(Classes::NORMAL),
        Op::SignBitSet => call.each(|[x]| code.has_sign_bit(x)),
        Op::LogicalOr => int(Or),
        Op::LogicalAnd => int(And),
        Op::LogicalNot => call.each(|[x]| code.not(x)),
        Op::Select => call.each(|[condition, x, y]| code.select(condition, x, y)),
        Op::IEqual | Op::LogicalEqual => int(Equal),
        Op::INotEqual | Op::LogicalNotEqual => int(NotEqual),
        Op::ULessThan => int(ULess),
        Op::SLessThan => int(SLess),
        Op::ULessThanEqual => int(ULessOrEqual),
        Op::SLessThanEqual => int(SLessOrEqual),
        Op::UGreaterThan => swapped(ULess),
        Op::SGreaterThan => swapped(SLess),
        Op::UGreaterThanEqual => swapped(ULessOrEqual),
        Op::SGreaterThanEqual => swapped(SLessOrEqual),
        Op::Ordered => float(LESS | EQUAL | GREATER),
        Op::Unordered => float(UNORDERED),
        Op::FOrdEqual => float(EQUAL),
        Op::FUnordEqual => float(EQUAL | UNORDERED),
        Op::FOrdNotEqual | Op::LessOrGreater => float(LESS | GREATER),
        Op::FUnordNotEqual => float(LESS | GREATER | UNORDERED),
        Op::FOrdLessThan => float(LESS),
        Op::FUnordLessThan => float(LESS | UNORDERED),
        Op::FOrdGreaterThan => float(GREATER),
        Op::FUnordGreaterThan => float(GREATER | UNORDERED),
        Op::FOrdLessThanEqual => float(LESS | EQUAL),
        Op::FUnordLessThanEqual => float(LESS | EQUAL | UNORDERED),
        Op::FOrdGreaterThanEqual => float(GREATER | EQUAL),
        Op::FUnordGreaterThanEqual => float(GREATER | EQUAL | UNORDERED),
        _ => call.unknown(),
    }
}

fn conversion(op: Op, call: Call) -> Lowered<Value> {
    let code = call.code;
    let to = call.scalar()?;
    match op {
        Op::ConvertFToU | Op::ConvertUToF | Op::UConvert | Op::FConvert => {
            call.converted(false, false)
        }
        Op::ConvertFToS | Op::ConvertSToF | Op::SConvert => call.converted(true, true),
        Op::SatConvertSToU => call.each(|[x]| code.saturated(x, true, to, false)),
        Op::SatConvertUToS => call.each(|[x]| code.saturated(x, false, to, true)),
        Op::ConvertPtrToU | Op::ConvertUToPtr => call.each(|[x]| code.convert(x, to, false)),
        Op::PtrCastToGeneric | Op::GenericCastToPtr => call.each(|[pointer]| pointer),
        Op::GenericCastToPtrExplicit => {
            let space = Space::numbered(call.constant(1)?)?;
            call.each(|[pointer]| code.pointer_into(space, pointer))
        }
        Op::QuantizeToF16 => {
            let half = Scalar::Float(code::Format::Half);
            call.each(|[x]| code.convert(code.convert(x, half, true), to, true))
        }
        Op::Bitcast => code.reinterpret(call.argument()?, call.result),
        _ => call.unknown(),
    }
}

impl Call<'_> {
    /// The first argument in the type of the result, rounded and saturated as the modifiers say.
    pub fn converted(self, is_signed: bool, to_signed: bool) -> Lowered<Value> {
        let (code, to, saturates) = (self.code, self.scalar()?, self.modifiers.saturates);
        self.each(|[x]| match (x.scalar, to) {
            (Scalar::Int(_), Scalar::Int(_)) if saturates => {
                code.saturated(x, is_signed, to, to_signed)
            }
            (Scalar::Int(_), Scalar::Int(_)) => code.resize(x, to, is_signed),
            (from, _) => {
                let usual =
                    if to.is_float() { Rounding::NearestEven } else { Rounding::TowardZero };
                let rounding = self.modifiers.rounding.unwrap_or(usual);
                let is_signed = if to.is_float() { is_signed } else { to_signed };
                code.convert_by(x, Conversion { from, to, is_signed, rounding, saturates })
            }
        })
    }
}

fn other(op: Op, call: Call) -> Lowered<Value> {
    let code = call.code;
    match op {
        Op::CopyObject | Op::CopyLogical | Op::ExpectKHR | Op::ArithmeticFenceEXT => {
            call.arguments.first().cloned().map_or_else(|| call.unknown(), Ok)
        }
        Op::CompositeConstruct => Ok(call.arguments.concat()),
        Op::VectorExtractDynamic => {
            let [vector, index] = call.values()?;
            Ok(vec![code.lane_at(vector, index[0])])
        }
        Op::VectorInsertDynamic => {
            let [vector, new, index] = call.values()?;
            Ok(code.with_lane_at(vector, index[0], new[0]))
        }
        Op::PtrEqual => call.each(|[x, y]| code.is_same_pointer(x, y)),
        Op::PtrNotEqual => call.each(|[x, y]| code.not(code.is_same_pointer(x, y))),
        Op::ControlBarrier => {
            code.collective(Scope::numbered(call.constant(0)?)?, CollectiveKind::Barrier);
            Ok(Vec::new())
        }
        Op::AssumeTrueKHR => {
            let [condition] = call.scalars()?;
            code.emit(code::Op::Assume { condition: condition.register });
            Ok(Vec::new())
        }
        Op::MemoryBarrier => Ok(Vec::new()),
        _ => call.unknown(),
    }
}
