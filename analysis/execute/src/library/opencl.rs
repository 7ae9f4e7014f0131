//! The extended set OpenCL.std.

use super::{Call, Modifiers, elementary};
use crate::code::{
    self, Classes, FlawKind, FloatOp, Format, IntOp, Lane, Lowered, Print, Relations, Rounding,
    Scalar, Value,
};

const HALF: Scalar = Scalar::Float(Format::Half);

pub(crate) fn opencl(name: &str, call: Call) -> Lowered<Value> {
    // These may be less precise, and need not be.
    let name = ["native_", "half_", "fast_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    if let Some(name) = name.strip_prefix("s_") {
        return integer(name, true, call);
    }
    if let Some(name) = name.strip_prefix("u_") {
        return integer(name, false, call);
    }
    if name.starts_with("vload") || name.starts_with("vstore") {
        return vector_access(name, call);
    }
    let code = call.code;
    match name {
        "clz" => call.each(|[x]| code.int_of(IntOp::LeadingZeros, x)),
        "ctz" => call.each(|[x]| code.int_of(IntOp::TrailingZeros, x)),
        "popcount" => call.each(|[x]| code.int_of(IntOp::CountOnes, x)),
        "rotate" => call.each(|[x, amount]| code.funnel_shift(true, [x, x, amount])),
        "bitselect" => call.each(|operands: [Lane; 3]| {
            let [x, y, mask] = operands.map(|operand| code.bits_of(operand));
            code.with_bits(code.bit_select(x, y, mask), operands[0].scalar)
        }),
        "select" if call.result.len() == 1 => {
            call.each(|[x, y, condition]| code.select(code.is_nonzero(condition), y, x))
        }
        "select" => call.each(|[x, y, condition]| code.select(code.is_negative(condition), y, x)),
        "shuffle" | "shuffle2" => {
            let Some((mask, vectors)) = call.arguments.split_last() else { return call.unknown() };
            let lanes = vectors.concat();
            if !lanes.len().is_power_of_two() {
                return call.unknown();
            }
            Ok(mask
                .iter()
                .map(|&index| {
                    code.lane_at(&lanes, code.int_with(IntOp::And, index, lanes.len() as i64 - 1))
                })
                .collect())
        }
        "printf" => {
            let [format] = call.scalars()?;
            let arguments = call.skip(1).arguments.to_vec();
            code.emit(code::Op::Print(Box::new(Print { format: format.register, arguments })));
            Ok(call.result.iter().map(|&scalar| code.number(scalar, 0)).collect())
        }
        "prefetch" => Ok(Vec::new()),
        _ => float(name, call),
    }
}

fn integer(name: &str, is_signed: bool, call: Call) -> Lowered<Value> {
    use IntOp::{AShr, Add, Mul, NotEqual, Or, Sub};
    let code = call.code;
    let halved = |x: Lane, y: Lane, bias: i64| {
        let sum = code.int_with(Add, code.unbounded(Add, is_signed, x, y), bias);
        code.unsigned(code.int_with(AShr, sum, 1), x.scalar)
    };
    let product_of_24_bits = |x: Lane, y: Lane| {
        let is_wider = |x: Lane| {
            code.int(
                NotEqual,
                x,
                code.resize(code.unsigned(x, Scalar::Int(24)), x.scalar, is_signed),
            )
        };
        code.flawed_if(
            code.int(Or, is_wider(x), is_wider(y)),
            FlawKind::OutsideDomain,
            code.int(Mul, x, y),
        )
    };
    match name {
        "abs" => call.each(|[x]| if is_signed { code.int_abs(x) } else { x }),
        "abs_diff" => call.each(|[x, y]| {
            code.int(Sub, code.greatest(is_signed, x, y), code.least(is_signed, x, y))
        }),
        "add_sat" => call.each(|[x, y]| code.saturating(Add, is_signed, x, y)),
        "sub_sat" => call.each(|[x, y]| code.saturating(Sub, is_signed, x, y)),
        "hadd" => call.each(|[x, y]| halved(x, y, 0)),
        "rhadd" => call.each(|[x, y]| halved(x, y, 1)),
        "clamp" => call.each(|operands| code.int_clamp(is_signed, operands)),
        "max" => call.each(|[x, y]| code.greatest(is_signed, x, y)),
        "min" => call.each(|[x, y]| code.least(is_signed, x, y)),
        "mul_hi" => call.each(|[x, y]| code.high_product(is_signed, x, y)),
        "mad_hi" => call.each(|[x, y, z]| code.int(Add, code.high_product(is_signed, x, y), z)),
        "mad_sat" => call.each(|[x, y, z]| {
            let product = code.unbounded(Mul, is_signed, x, y);
            code.saturated(
                code.int(Add, product, code.resize(z, product.scalar, is_signed)),
                true,
                x.scalar,
                is_signed,
            )
        }),
        "mul24" => call.each(|[x, y]| product_of_24_bits(x, y)),
        "mad24" => call.each(|[x, y, z]| code.int(Add, product_of_24_bits(x, y), z)),
        "upsample" => call.each(|[high, low]| code.joined(high, low)),
        _ => call.unknown(),
    }
}

fn float(name: &str, call: Call) -> Lowered<Value> {
    use FloatOp::*;
    let code = call.code;
    let Ok(scalar) = call.scalar() else { return call.unknown() };
    call.check_rounding()?;
    let named =
        |name: &str, x: Lane| elementary(name).map_or(x, |function| code.apply(function, x, x));
    let by_magnitude = |wins: Relations, tie: FloatOp| {
        call.each(|[x, y]| {
            let beats = |x: Lane, y: Lane| code.compare(wins, code.float_abs(x), code.float_abs(y));
            code.select(beats(x, y), x, code.select(beats(y, x), y, code.float(tie, x, y)))
        })
    };
    match name {
        "fabs" => call.each(|[x]| code.float_abs(x)),
        "copysign" => call.each(|[x, sign]| code.copy_sign(x, sign)),
        "fma" => call.each(|operands| code.float3(Fma, operands)),
        "mad" => call.each(|[x, y, z]| code.loosely(|| code.float(Add, code.float(Mul, x, y), z))),
        "divide" => call.each(|[x, y]| code.loosely(|| code.float(Div, x, y))),
        "recip" => call.each(|[x]| code.loosely(|| code.float(Div, code.real(x.scalar, 1.0), x))),
        "fmax" => call.each(|[x, y]| code.float(MaxNumber, x, y)),
        "fmin" => call.each(|[x, y]| code.float(MinNumber, x, y)),
        "fmax_common" | "fmin_common" => call.each(|[x, y]| {
            let is_open = code.int(
                IntOp::Or,
                code.is_in(Classes::NOT_FINITE, x),
                code.is_in(Classes::NOT_FINITE, y),
            );
            let result =
                code.float(if name == "fmax_common" { MaxNumber } else { MinNumber }, x, y);
            code.flawed_if(is_open, FlawKind::OutsideDomain, result)
        }),
        "maxmag" => by_magnitude(Relations::GREATER, MaxNumber),
        "minmag" => by_magnitude(Relations::LESS, MinNumber),
        "fclamp" => call.each(|operands| code.float_clamp(operands)),
        "mix" => call.each(|operands| code.mix(operands)),
        "step" => call.each(|[edge, x]| code.step(edge, x)),
        "smoothstep" => call.each(|operands| code.smooth_step(operands)),
        // A zero keeps its sign.
        "sign" => call.each(|[x]| {
            code.select(code.compare_with(Relations::EQUAL, x, 0.0), x, code.float_sign(x, scalar))
        }),
        "ldexp" => call.each(|[x, exponent]| code.ldexp(x, exponent)),
        "pown" | "rootn" => call.each(|[x, n]| code.integer_power(x, n, name == "rootn")),
        "ilogb" => call.each(|[x]| code.convert(named("logb", x), scalar, true)),
        "nan" => call.each(|[_]| code.real(scalar, f64::NAN)),
        "nextafter" => call.each(|[x, y]| next_after(call, x, y)),
        "frexp" => call.each_storing(|[x]| code.frexp(x, Scalar::I32)),
        "modf" => call.each_storing(|[x]| code.modf(x)),
        "sincos" => call.each_storing(|[x]| (named("sin", x), named("cos", x))),
        "fract" => call.each_storing(|[x]| {
            let below_one = code.with_bits(
                code.int_with(IntOp::Sub, code.bits_of(code.real(scalar, 1.0)), 1),
                scalar,
            );
            let fraction = code.exact(
                |x, _| {
                    if x == 0.0 || x.is_infinite() { 0.0_f64.copysign(x) } else { x - x.floor() }
                },
                x,
                x,
            );
            (code.float(Minimum, fraction, below_one), code.floor(x))
        }),
        "lgamma_r" => call.each_storing(|[x]| {
            let sign = code.exact(|x, _| libm::lgamma_r(x).1.into(), x, x);
            (named("lgamma", x), code.convert(sign, Scalar::I32, true))
        }),
        "remquo" => call.each_storing(|[x, y]| {
            // Only seven bits of the quotient are specified.
            let quotient = code.exact(|x, y| (libm::remquo(x, y).1 % 128).into(), x, y);
            (code.exact(libm::remainder, x, y), code.convert(quotient, Scalar::I32, true))
        }),
        "length" => Ok(vec![code.length(call.argument()?)]),
        "normalize" => {
            let [x] = call.values()?;
            let is_zero = code.compare_with(Relations::EQUAL, code.length(x), 0.0);
            Ok(x.iter()
                .zip(code.normalized(x))
                .map(|(&x, unit)| code.select(is_zero, x, unit))
                .collect())
        }
        "distance" | "cross" => {
            let [x, y] = call.values()?;
            Ok(if name == "cross" { code.cross(x, y) } else { vec![code.distance(x, y)] })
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

fn next_after(call: Call, x: Lane, y: Lane) -> Lane {
    let code = call.code;
    let bits = code.bits_of(x);
    let moved = |by: i64| code.with_bits(code.int_with(IntOp::Add, bits, by), x.scalar);
    let grows =
        code.int(IntOp::NotEqual, code.compare(Relations::LESS, x, y), code.has_sign_bit(x));
    let smallest = code.copy_sign(code.constant(x.scalar, 1), y);
    let next = code.select(
        code.compare_with(Relations::EQUAL, x, 0.0),
        smallest,
        code.select(grows, moved(1), moved(-1)),
    );
    let next = code.select(code.compare(Relations::EQUAL, x, y), y, next);
    code.select(code.compare(Relations::UNORDERED, x, y), code.real(x.scalar, f64::NAN), next)
}

/// `vloadn`, `vstorea_halfn_r` and their relatives.
fn vector_access(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let is_of_halves = name.contains("_half");
    let is_aligned = name.starts_with("vloada") || name.starts_with("vstorea");
    let address = |call: Call, element: Scalar, count: usize| -> Lowered<Lane> {
        let [index, pointer] = call.scalars()?;
        let room = if is_aligned && count == 3 { 4 } else { count as u64 };
        Ok(code.offset(pointer, index, room * element.bytes(), false))
    };
    if name.starts_with("vload") {
        let (scalar, count) = (call.scalar()?, call.result.len());
        let element = if is_of_halves { HALF } else { scalar };
        let loaded = code.load_packed(address(call, element, count)?, &vec![element; count])?;
        return Ok(loaded
            .into_iter()
            .map(|x| if is_of_halves { code.convert(x, scalar, true) } else { x })
            .collect());
    }
    let mut data = call.argument()?.to_vec();
    if is_of_halves {
        let rounding = if name.ends_with("_r") {
            Rounding::numbered(call.constant(3)?)
        } else {
            call.modifiers.rounding
        };
        data =
            Call { result: &[HALF], modifiers: Modifiers { rounding, ..call.modifiers }, ..call }
                .converted(true, true)?;
    }
    code.store_packed(address(call.skip(1), data[0].scalar, data.len())?, &data)?;
    Ok(Vec::new())
}

impl Rounding {
    /// By its number in SPIR-V.
    pub fn numbered(number: u64) -> Option<Self> {
        [Self::NearestEven, Self::TowardZero, Self::Up, Self::Down].get(number as usize).copied()
    }
}
