//! The extended set GLSL.std.450.

use super::{Call, elementary};
use crate::code::FloatOp::*;
use crate::code::{
    Builder, Classes, FlawKind, Format, IntOp, Lane, Lowered, Relations, Scalar, Value,
};

pub(crate) fn glsl(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let scalar = call.scalar()?;
    match name {
        "FAbs" => call.each(|[x]| code.float_abs(x)),
        "SAbs" => call.each(|[x]| code.int_abs(x)),
        "FSign" => call.each(|[x]| code.float_sign(x, scalar)),
        "SSign" => call.each(|[x]| code.order(true, x, code.number(x.scalar, 0), scalar)),
        "Fract" => call.each(|[x]| code.float(Sub, x, code.floor(x))),
        "Round" => call.each(|[x]| {
            let is_tie =
                code.compare_with(Relations::EQUAL, code.float(Sub, x, code.floor(x)), 0.5);
            code.flawed_if(
                is_tie,
                FlawKind::RoundingTie,
                code.exact(|x, _| x.round_ties_even(), x, x),
            )
        }),
        "Modf" => call.each_storing(|[x]| code.modf(x)),
        "ModfStruct" => call.each_struct(|[x]| code.modf(x)),
        "Frexp" => call.each_storing(|[x]| code.frexp(x, Scalar::I32)),
        "FrexpStruct" => call.each_struct(|[x]| code.frexp(x, Scalar::I32)),
        "Ldexp" => call.each(|[x, exponent]| code.ldexp(x, exponent)),
        "NMin" => call.each(|[x, y]| code.float(MinNumber, x, y)),
        "NMax" => call.each(|[x, y]| code.float(MaxNumber, x, y)),
        "NClamp" => call.each(|operands| code.float_clamp(operands)),
        "FMin" => call.each(|[x, y]| open_for_nans(code, x, y, code.float(MinNumber, x, y))),
        "FMax" => call.each(|[x, y]| open_for_nans(code, x, y, code.float(MaxNumber, x, y))),
        "FClamp" => {
            call.each(|[x, low, high]| open_for_nans(code, x, x, code.float_clamp([x, low, high])))
        }
        "UMin" | "SMin" => call.each(|[x, y]| code.least(name == "SMin", x, y)),
        "UMax" | "SMax" => call.each(|[x, y]| code.greatest(name == "SMax", x, y)),
        "UClamp" | "SClamp" => call.each(|operands| code.int_clamp(name == "SClamp", operands)),
        "FMix" => call.each(|operands| code.mix(operands)),
        "Step" => call.each(|[edge, x]| code.step(edge, x)),
        "SmoothStep" => call.each(|operands| code.smooth_step(operands)),
        "Fma" => call.each(|operands| code.float3(Fma, operands)),
        "Determinant" => call.determinant(),
        "MatrixInverse" => call.inverse(),
        "FindILsb" => call.each(|[x]| code.lowest_bit(x, scalar)),
        "FindUMsb" | "FindSMsb" => call.each(|[x]| code.highest_bit(name == "FindSMsb", x, scalar)),
        "Length" | "Distance" | "Cross" | "Normalize" | "FaceForward" | "Reflect" | "Refract" => {
            geometry(name, call)
        }
        _ if name.starts_with("Pack") || name.starts_with("Unpack") => packing(name, call),
        _ => function(name, call),
    }
}

fn open_for_nans(code: &Builder, x: Lane, y: Lane, result: Lane) -> Lane {
    code.flawed_if(code.compare(Relations::UNORDERED, x, y), FlawKind::NotFinite, result)
}

/// Those of C, but undefined outside their domains.
fn function(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let in_c = match name {
        "InverseSqrt" => "rsqrt".to_owned(),
        "RoundEven" => "rint".to_owned(),
        _ => name.to_lowercase(),
    };
    let Some(function) = elementary(&in_c) else { return call.unknown() };
    let formula = |x: Lane, y: Lane| {
        let result = code.apply(function, x, y);
        let is_zero = |x: Lane| code.compare_with(Relations::EQUAL, x, 0.0);
        let is_outside = match name {
            "Atan2" => code.int(IntOp::And, is_zero(x), is_zero(y)),
            "Pow" => {
                let is_pole = code.int(
                    IntOp::And,
                    is_zero(x),
                    code.compare_with(Relations::LESS | Relations::EQUAL, y, 0.0),
                );
                code.int(IntOp::Or, code.compare_with(Relations::LESS, x, 0.0), is_pole)
            }
            _ if function.is_exact => return result,
            // Outside the other domains, C has no finite result either.
            _ => code.number(Scalar::BOOL, 0),
        };
        let is_finite = code.is_in(!Classes::NOT_FINITE, result);
        let result = code.flawed_if(code.not(is_finite), FlawKind::NotFinite, result);
        code.flawed_if(code.int(IntOp::And, is_finite, is_outside), FlawKind::OutsideDomain, result)
    };
    if function.has_two_operands {
        call.each(|[x, y]| formula(x, y))
    } else {
        call.each(|[x]| formula(x, x))
    }
}

fn geometry(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    match (name, call.arguments) {
        _ if call.arguments.iter().any(Vec::is_empty) => call.unknown(),
        ("Length", [x]) => Ok(vec![code.length(x)]),
        ("Distance", [x, y]) => Ok(vec![code.distance(x, y)]),
        ("Cross", [x, y]) => Ok(code.cross(x, y)),
        ("Normalize", [x]) => Ok(code.normalized(x)),
        ("FaceForward", [_, incident, reference]) => {
            let faces = code.compare_with(Relations::LESS, code.dot(reference, incident), 0.0);
            call.each(|[normal]| code.select(faces, normal, code.float_negated(normal)))
        }
        ("Reflect", [incident, normal]) => Ok(code.loosely(|| {
            let twice = code.float_with(Mul, code.dot(normal, incident), 2.0);
            code.pairwise(Sub, incident, &code.scaled(normal, twice))
        })),
        ("Refract", [incident, normal, ratio]) => {
            Ok(code.loosely(|| refracted(code, incident, normal, ratio[0])))
        }
        _ => call.unknown(),
    }
}

fn refracted(code: &Builder, incident: &[Lane], normal: &[Lane], ratio: Lane) -> Value {
    let cosine = code.dot(normal, incident);
    let ratio = code.convert(ratio, cosine.scalar, true);
    let one_minus = |x: Lane| code.float(Sub, code.real(x.scalar, 1.0), x);
    let squared = |x: Lane| code.float(Mul, x, x);
    let k = one_minus(code.float(Mul, squared(ratio), one_minus(squared(cosine))));
    let along_normal = code.float(Add, code.float(Mul, ratio, cosine), code.sqrt(k));
    let bent =
        code.pairwise(Sub, &code.scaled(incident, ratio), &code.scaled(normal, along_normal));
    let is_reflected = code.compare_with(Relations::LESS, k, 0.0);
    bent.into_iter().map(|x| code.select(is_reflected, code.real(x.scalar, 0.0), x)).collect()
}

fn packing(name: &str, call: Call) -> Lowered<Value> {
    const HALF: Scalar = Scalar::Float(Format::Half);
    let code = call.code;
    let [value] = call.values()?;
    let (narrow, count) =
        if name.ends_with("4x8") { (Scalar::I8, 4) } else { (Scalar::Int(16), 2) };
    let is_signed = name.contains("Snorm");
    let largest = f64::from((1_u32 << (narrow.bits() - u16::from(is_signed))) - 1);
    let least = if is_signed { -1.0 } else { 0.0 };
    match name {
        "PackDouble2x32" | "UnpackDouble2x32" => code.reinterpret(value, call.result),
        "PackHalf2x16" => {
            code.reinterpret(&call.each(|[x]| code.convert(x, HALF, true))?, call.result)
        }
        "UnpackHalf2x16" => {
            let halves = code.reinterpret(value, &[HALF; 2])?;
            Ok(halves.into_iter().map(|x| code.convert(x, Scalar::F32, true)).collect())
        }
        _ if name.starts_with("Pack") => {
            let integers = call.each(|[x]| {
                let scaled = code.float_with(Mul, code.clamp_between(x, least, 1.0), largest);
                code.convert(
                    code.exact(|x, _| x.round_ties_even(), scaled, scaled),
                    narrow,
                    is_signed,
                )
            })?;
            code.reinterpret(&integers, call.result)
        }
        _ => {
            let integers = code.reinterpret(value, &vec![narrow; count])?;
            let unit =
                |x: Lane| code.float_with(Div, code.convert(x, Scalar::F32, is_signed), largest);
            Ok(integers.into_iter().map(|x| code.clamp_between(unit(x), least, 1.0)).collect())
        }
    }
}
