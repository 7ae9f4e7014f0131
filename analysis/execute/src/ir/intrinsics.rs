//! The intrinsics that all targets have.

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::view::OperationView;
use spirv_lens_llvm::{Opcode, Operand, Type};

use super::function::Scope;
use super::target_intrinsics::target_intrinsic;
use crate::code::{
    Classes, FlawKind, FloatOp, IntOp, Lane, Lowered, Op, Scalar, Space, Unmodelled, Value,
};
use crate::library::{Call, Modifiers, elementary, transposed};

/// Whether a call changes nothing that a run could see, whatever its arguments are.
pub(super) fn is_only_a_hint(name: &str) -> bool {
    const HINTS: [&str; 11] = [
        "dbg.",
        "donothing",
        "sideeffect",
        "experimental.convergence.",
        "experimental.noalias.scope.decl",
        "fake.use",
        "invariant.",
        "prefetch",
        "pseudoprobe",
        "var.annotation",
        "spv.assign.",
    ];
    name.strip_prefix("llvm.").is_some_and(|name| HINTS.iter().any(|hint| name.starts_with(hint)))
}

/// The name without the types that overload it: `vector.reduce.add` for `vector.reduce.add.v4i32`.
pub(super) fn without_types(name: &str) -> &str {
    for (dot, _) in name.match_indices('.') {
        let part = name[dot + 1..].split('.').next().unwrap_or_default();
        if is_mangled_type(part) {
            return &name[..dot];
        }
    }
    name
}

/// Such as `v4i32`, `bf16` or the start of `tspirv.Image`, but not the `i8packed` of `dot4add`.
fn is_mangled_type(part: &str) -> bool {
    if part == "tspirv" || part.starts_with("sl_") {
        return true;
    }
    let Some(size) = part.strip_prefix("bf").or(part.strip_prefix(['i', 'f', 'p', 'v', 'a']))
    else {
        return false;
    };
    size.starts_with(|first: char| first.is_ascii_digit()) && !size.ends_with("packed")
}

impl<'a> Scope<'a> {
    /// `name` is without its `llvm.`.
    pub(super) fn intrinsic(
        &self,
        name: &str,
        view: OperationView<'a>,
        call: Call,
    ) -> Lowered<Value> {
        let name = without_types(name);
        let code = self.code;
        if let Some(name) = name.strip_prefix("experimental.constrained.") {
            return self.constrained(name, view, call);
        }
        if name == "spv.generic.cast.to.ptr.explicit" {
            let space = match self.lowering.module.resolve(&view.operation.ty) {
                Type::Pointer(AddressSpace::FUNCTION) => Space::Private,
                Type::Pointer(AddressSpace::WORKGROUP) => Space::Local,
                Type::Pointer(AddressSpace::CROSS_WORKGROUP) => Space::Global,
                _ => return call.unknown(),
            };
            return call.each(|[pointer]| code.pointer_into(space, pointer));
        }
        if let Some(name) = name.strip_prefix("spv.") {
            // LLVM 21 has moved the sum to add to from the end to the front.
            if name.starts_with("dot4add.")
                && self.lowering.source.llvm_major.is_some_and(|major| major < 21)
            {
                let [x, y, sum] = call.values()?.map(<[Lane]>::to_vec);
                return target_intrinsic(name, Call { arguments: &[sum, x, y], ..call });
            }
            return target_intrinsic(name, call);
        }
        if let Some(name) = name.strip_prefix("vector.") {
            return on_a_vector(name, call);
        }
        match name {
            "expect"
            | "expect.with.probability"
            | "annotation"
            | "ptr.annotation"
            | "ssa.copy"
            | "arithmetic.fence"
            | "launder.invariant.group"
            | "strip.invariant.group" => return Ok(call.argument()?.to_vec()),
            "assume" => code.emit(Op::Assume { condition: call.scalar_argument()?.register }),
            "memcpy" | "memcpy.inline" | "memmove" => {
                let [target, source, size] = call.scalars()?;
                code.copy(target, source, size, name == "memmove");
            }
            "memset" | "memset.inline" => {
                let [target, byte, size] = call.scalars()?;
                code.fill(target, byte, size);
            }
            "lifetime.start" | "lifetime.end" => self.forget(view.operation.arguments().last())?,
            // The memory lasts until the function returns, which no defined run can tell.
            "stacksave" => return Ok(vec![code.constant(call.scalar()?, 0)]),
            "stackrestore" => {}
            "is.constant" => return Ok(vec![self.is_constant(call.argument()?)]),
            "fptrunc.round" => return self.truncate_rounding(view, call),
            "matrix.multiply" => return call.matrix_product(),
            "matrix.transpose" => return transposed(call.argument()?, call.constant(1)?),
            "ptrmask" => {
                return call.each(|[pointer, mask]| {
                    code.with_bits(
                        code.int(IntOp::And, code.bits_of(pointer), mask),
                        pointer.scalar,
                    )
                });
            }
            _ if call.argument().is_ok_and(|first| first[0].scalar.is_float()) => {
                let value = on_floats(name, call)?;
                return Ok(value.into_iter().map(|lane| self.as_flagged(lane)).collect());
            }
            _ => return on_integers(name, call),
        }
        Ok(Vec::new())
    }

    /// For anything but a literal, the answer depends on what the backend happens to fold.
    fn is_constant(&self, value: &[Lane]) -> Lane {
        let code = self.code;
        let (yes, no) = (code.number(Scalar::BOOL, 1), code.number(Scalar::BOOL, 0));
        if value.iter().all(|&lane| code.known(lane).is_some()) {
            return yes;
        }
        code.freeze(code.flawed_if(yes, FlawKind::Undefined, no))
    }

    /// Makes the contents of an `alloca` undefined.
    fn forget(&self, pointer: Option<&'a Operand>) -> Lowered<()> {
        let (Some(function), Some(pointer)) = (self.view.item.function(), pointer) else {
            return Ok(());
        };
        let Some(index) = pointer.local().and_then(|local| function.defining_instruction(local))
        else {
            return Ok(());
        };
        let alloca = &function.instructions()[index].operation;
        if let (Opcode::Alloca, [], Some(ty)) =
            (alloca.opcode, &*alloca.operands, alloca.element_type())
        {
            let code = self.code;
            code.fill(
                self.lane(pointer)?,
                code.undefined(Scalar::I8, FlawKind::Uninitialized),
                code.size(self.lowering.types.size(ty)?),
            );
        }
        Ok(())
    }
}

fn on_integers(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let is_signed = name.starts_with('s');
    let count_zeros = |op: IntOp| {
        call.each(|[x, zero_is_poison]| {
            let is_poison = code.int(IntOp::And, zero_is_poison, code.is_zero(x));
            code.flawed_if(is_poison, FlawKind::BrokenPromise, code.int_of(op, x))
        })
    };
    match name {
        "abs" => call.each(|[x, least_is_poison]| {
            let result = code.int_abs(x);
            let is_poison = code.int(IntOp::And, least_is_poison, code.is_negative(result));
            code.flawed_if(is_poison, FlawKind::BrokenPromise, result)
        }),
        "smax" | "umax" => call.each(|[x, y]| code.greatest(is_signed, x, y)),
        "smin" | "umin" => call.each(|[x, y]| code.least(is_signed, x, y)),
        "scmp" | "ucmp" => {
            let scalar = call.scalar()?;
            call.each(|[x, y]| code.order(is_signed, x, y, scalar))
        }
        "ctpop" => call.each(|[x]| code.int_of(IntOp::CountOnes, x)),
        "ctlz" => count_zeros(IntOp::LeadingZeros),
        "cttz" => count_zeros(IntOp::TrailingZeros),
        "bitreverse" => call.each(|[x]| code.int_of(IntOp::Reverse, x)),
        "bswap" => {
            let swap = |[x]: [Lane; 1]| {
                let mut bytes =
                    code.reinterpret(&[x], &vec![Scalar::I8; x.scalar.bytes() as usize])?;
                bytes.reverse();
                Ok(code.reinterpret(&bytes, &[x.scalar])?[0])
            };
            call.lanes()?.into_iter().map(swap).collect()
        }
        "fshl" | "fshr" => call.each(|operands| code.funnel_shift(name == "fshl", operands)),
        "sadd.sat" | "uadd.sat" => call.each(|[x, y]| code.saturating(IntOp::Add, is_signed, x, y)),
        "ssub.sat" | "usub.sat" => call.each(|[x, y]| code.saturating(IntOp::Sub, is_signed, x, y)),
        "sshl.sat" | "ushl.sat" => call.each(|[x, amount]| {
            let wide = Scalar::Int(x.bits() * 2 + 1);
            let shifted = code.shift(IntOp::Shl, code.resize(x, wide, is_signed), amount);
            code.flawed_if(
                code.is_past(amount, x.bits().into()),
                FlawKind::ShiftTooFar,
                code.saturated(shifted, true, x.scalar, is_signed),
            )
        }),
        "sadd.with.overflow" | "uadd.with.overflow" => {
            call.each_struct(|[x, y]| code.with_overflow(IntOp::Add, is_signed, x, y))
        }
        "ssub.with.overflow" | "usub.with.overflow" => {
            call.each_struct(|[x, y]| code.with_overflow(IntOp::Sub, is_signed, x, y))
        }
        "smul.with.overflow" | "umul.with.overflow" => {
            call.each_struct(|[x, y]| code.with_overflow(IntOp::Mul, is_signed, x, y))
        }
        _ => call.unknown(),
    }
}

fn on_floats(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let to = call.scalar()?;
    let apply =
        |name: &str, x: Lane| elementary(name).map_or(x, |function| code.apply(function, x, x));
    let float = |op: FloatOp| call.each(|[x, y]| code.float(op, x, y));
    match name {
        "fabs" => call.each(|[x]| code.float_abs(x)),
        "copysign" => call.each(|[x, sign]| code.copy_sign(x, sign)),
        "canonicalize" => call.each(|[x]| code.float(FloatOp::Same, x, x)),
        "fma" => call.each(|operands| code.float3(FloatOp::Fma, operands)),
        "fmuladd" => call.each(|operands| code.float3(FloatOp::MulAdd, operands)),
        "minnum" | "minimumnum" => float(FloatOp::MinNumber),
        "maxnum" | "maximumnum" => float(FloatOp::MaxNumber),
        "minimum" => float(FloatOp::Minimum),
        "maximum" => float(FloatOp::Maximum),
        "nearbyint" | "roundeven" => call.each(|[x]| apply("rint", x)),
        "lround" | "llround" => call.each(|[x]| code.convert(apply("round", x), to, true)),
        "lrint" | "llrint" => call.each(|[x]| code.convert(apply("rint", x), to, true)),
        "powi" => call.each(|[x, n]| code.integer_power(x, n, false)),
        "ldexp" => call.each(|[x, exponent]| code.ldexp(x, exponent)),
        "frexp" => {
            let exponent_type = call.result[call.result.len() - 1];
            call.each_struct(|[x]| code.frexp(x, exponent_type))
        }
        "modf" => call.each_struct(|[x]| code.modf(x)),
        "sincos" => call.each_struct(|[x]| (apply("sin", x), apply("cos", x))),
        "sincospi" => call.each_struct(|[x]| (apply("sinpi", x), apply("cospi", x))),
        "is.fpclass" => {
            let classes = Classes::from_bits_truncate(call.constant(1)? as u16);
            call.each(|[x]| code.is_in(classes, x))
        }
        "fptosi.sat" | "fptoui.sat" => {
            let is_signed = name == "fptosi.sat";
            let modifiers = Modifiers { saturates: true, ..call.modifiers };
            Call { modifiers, ..call }.converted(is_signed, is_signed)
        }
        _ => match elementary(name) {
            Some(function) if function.has_two_operands => {
                call.each(|[x, y]| code.apply(function, x, y))
            }
            Some(function) => call.each(|[x]| code.apply(function, x, x)),
            None => call.unknown(),
        },
    }
}

/// `name` is without its `llvm.vector.`.
fn on_a_vector(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let vector = call.argument()?;
    let int = |op: IntOp| Ok(vec![code.reduce(op, vector)]);
    // `fadd` and `fmul` have the value to start with as an argument of its own.
    let float = |op: FloatOp| {
        Ok(Vec::from_iter(call.arguments.concat().into_iter().reduce(|x, y| code.float(op, x, y))))
    };
    match name {
        "reduce.add" => int(IntOp::Add),
        "reduce.mul" => int(IntOp::Mul),
        "reduce.and" => int(IntOp::And),
        "reduce.or" => int(IntOp::Or),
        "reduce.xor" => int(IntOp::Xor),
        "reduce.smax" => int(IntOp::SMax),
        "reduce.smin" => int(IntOp::SMin),
        "reduce.umax" => int(IntOp::UMax),
        "reduce.umin" => int(IntOp::UMin),
        "reduce.fadd" => float(FloatOp::Add),
        "reduce.fmul" => float(FloatOp::Mul),
        "reduce.fmax" => float(FloatOp::MaxNumber),
        "reduce.fmin" => float(FloatOp::MinNumber),
        "reduce.fmaximum" => float(FloatOp::Maximum),
        "reduce.fminimum" => float(FloatOp::Minimum),
        "reverse" => Ok(vector.iter().rev().copied().collect()),
        "interleave2" => Ok(call.lanes::<2>()?.concat()),
        "deinterleave2" => {
            Ok(vector.iter().step_by(2).chain(vector.iter().skip(1).step_by(2)).copied().collect())
        }
        "extract" => {
            let part = vector
                .get(call.constant(1)? as usize..)
                .and_then(|rest| rest.get(..call.result.len()));
            Ok(part.ok_or_else(Unmodelled::malformed)?.to_vec())
        }
        "insert" => {
            let (mut result, [_, part]) = (vector.to_vec(), call.values()?);
            let place = result
                .get_mut(call.constant(2)? as usize..)
                .and_then(|rest| rest.get_mut(..part.len()));
            place.ok_or_else(Unmodelled::malformed)?.copy_from_slice(part);
            Ok(result)
        }
        _ => call.unknown(),
    }
}
