//! The `llvm.spv` intrinsics, by the functions of HLSL that they stand for.

use crate::code::{
    Builtin, Classes, CollectiveKind, FloatOp, IntOp, Lane, Lowered, Op, Participants, Relations,
    Scalar, Scope, Value,
};
use crate::library::{Call, Reduction, elementary, glsl};

/// `name` is without its `llvm.spv.` and its types.
pub(super) fn target_intrinsic(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    if let Some(builtin) = builtin(name) {
        return call.builtin(builtin);
    }
    if name.starts_with("wave.") || name.starts_with("subgroup.") || name.starts_with("quad.") {
        return across_the_wave(name, call);
    }
    if name.ends_with("memory.barrier.with.group.sync") {
        code.collective(Scope::Group, CollectiveKind::Barrier);
        return Ok(Vec::new());
    }
    match name {
        "all.memory.barrier" | "device.memory.barrier" | "group.memory.barrier" => Ok(Vec::new()),
        "discard" => {
            code.emit(Op::Exit);
            Ok(Vec::new())
        }
        _ => function(name, call),
    }
}

fn builtin(name: &str) -> Option<Builtin> {
    Some(match name {
        "thread.id" => Builtin::GlobalId,
        "group.id" => Builtin::GroupId,
        "thread.id.in.group" => Builtin::LocalId,
        "flattened.thread.id.in.group" => Builtin::LocalIndex,
        "workgroup.size" => Builtin::GroupSize,
        "global.size" => Builtin::GlobalSize,
        "global.offset" => Builtin::GlobalOffset,
        "num.workgroups" => Builtin::GroupCount,
        "subgroup.size" | "wave.get.lane.count" => Builtin::SubgroupSize,
        "subgroup.max.size" => Builtin::SubgroupMaxSize,
        "num.subgroups" => Builtin::SubgroupCount,
        "subgroup.id" => Builtin::SubgroupId,
        "subgroup.local.invocation.id" => Builtin::LaneIndex,
        _ => return None,
    })
}

fn function(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let scalar = call.scalar()?;
    let [first] = call.values()?;
    let is_float = first[0].scalar.is_float();
    let is_set = |x: Lane| {
        if is_float { code.compare_with(!Relations::EQUAL, x, 0.0) } else { code.is_nonzero(x) }
    };
    match name {
        "all" => Ok(vec![code.reduce(IntOp::And, &call.each(|[x]| is_set(x))?)]),
        "any" => Ok(vec![code.reduce(IntOp::Or, &call.each(|[x]| is_set(x))?)]),
        "isinf" => call.each(|[x]| code.is_in(Classes::INFINITY, x)),
        "isnan" => call.each(|[x]| code.is_in(Classes::NAN, x)),
        "isfinite" => call.each(|[x]| code.is_in(!Classes::NOT_FINITE, x)),
        "isnormal" => call.each(|[x]| code.is_in(Classes::NORMAL, x)),
        "sign" if is_float => call.each(|[x]| code.float_sign(x, scalar)),
        "sign" => call.each(|[x]| code.order(true, x, code.number(x.scalar, 0), scalar)),
        "frac" => call.each(|[x]| code.float(FloatOp::Sub, x, code.floor(x))),
        "saturate" => call.each(|[x]| code.clamp_between(x, 0.0, 1.0)),
        "lerp" => call.each(|operands| code.mix(operands)),
        "step" => call.each(|[edge, x]| code.step(edge, x)),
        "smoothstep" => call.each(|operands| code.smooth_step(operands)),
        "nclamp" => call.each(|operands| code.float_clamp(operands)),
        "sclamp" | "uclamp" => call.each(|operands| code.int_clamp(name == "sclamp", operands)),
        "firstbitlow" => call.each(|[x]| code.lowest_bit(x, scalar)),
        "firstbitshigh" | "firstbituhigh" => {
            call.each(|[x]| code.highest_bit(name == "firstbitshigh", x, scalar))
        }
        "fdot" => Ok(vec![code.dot(first, call.skip(1).argument()?)]),
        "sdot" | "udot" => {
            Ok(vec![code.int_dot(first, call.skip(1).argument()?, [name == "sdot"; 2], scalar)])
        }
        "dot4add.i8packed" | "dot4add.u8packed" => {
            let [sum, x, y] = call.scalars()?;
            let x = code.reinterpret(&[x], &[Scalar::I8; 4])?;
            let y = code.reinterpret(&[y], &[Scalar::I8; 4])?;
            let product = code.int_dot(&x, &y, [name == "dot4add.i8packed"; 2], scalar);
            Ok(vec![code.int(IntOp::Add, sum, product)])
        }
        "rsqrt" | "degrees" | "radians" if let Some(function) = elementary(name) => {
            call.each(|[x]| code.apply(function, x, x))
        }
        // HLSL and GLSL define these by the same formulas.
        "length" => glsl("Length", call),
        "distance" => glsl("Distance", call),
        "cross" => glsl("Cross", call),
        "normalize" => glsl("Normalize", call),
        "faceforward" => glsl("FaceForward", call),
        "reflect" => glsl("Reflect", call),
        "refract" => glsl("Refract", call),
        "unpackhalf2x16" => glsl("UnpackHalf2x16", call),
        "packhalf2x16" => glsl("PackHalf2x16", call),
        _ => call.unknown(),
    }
}

fn across_the_wave(name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let combine = |range: Participants, int: IntOp, float: FloatOp| {
        call.each(|[x]| {
            let reduction =
                if x.scalar.is_float() { Reduction::Float(float) } else { Reduction::Int(int) };
            code.combine(Scope::Subgroup, reduction, range, x)
        })
    };
    let of_all = |op: IntOp| call.each(|[x]| code.of_all(Scope::Subgroup, op, x));
    let count = |range: Participants| {
        call.each(|[x]| {
            code.combine(
                Scope::Subgroup,
                Reduction::Int(IntOp::Add),
                range,
                code.unsigned(x, Scalar::I32),
            )
        })
    };
    let across = |flip: i64| {
        call.each(|[x]| {
            code.read_from(Scope::Subgroup, x, code.int_with(IntOp::Xor, code.lane_index(), flip))
        })
    };
    match name {
        "wave.all" | "wave.reduce.and" => of_all(IntOp::And),
        "wave.any" | "wave.reduce.or" => of_all(IntOp::Or),
        "wave.reduce.xor" => of_all(IntOp::Xor),
        "wave.reduce.sum" => combine(Participants::All, IntOp::Add, FloatOp::Add),
        "wave.product" => combine(Participants::All, IntOp::Mul, FloatOp::Mul),
        "wave.reduce.max" => combine(Participants::All, IntOp::SMax, FloatOp::MaxNumber),
        "wave.reduce.umax" => combine(Participants::All, IntOp::UMax, FloatOp::MaxNumber),
        "wave.reduce.min" => combine(Participants::All, IntOp::SMin, FloatOp::MinNumber),
        "wave.reduce.umin" => combine(Participants::All, IntOp::UMin, FloatOp::MinNumber),
        "wave.prefix.sum" => combine(Participants::Exclusive, IntOp::Add, FloatOp::Add),
        "wave.prefix.product" => combine(Participants::Exclusive, IntOp::Mul, FloatOp::Mul),
        "wave.active.countbits" => count(Participants::All),
        "subgroup.prefix.bit.count" => count(Participants::Exclusive),
        "wave.all.equal" => call.each(|[x]| code.is_same_in_all(x)),
        "wave.is.first.lane" => Ok(vec![code.is_first_lane()]),
        "wave.readlane" => call.each(|[x, source]| code.read_from(Scope::Subgroup, x, source)),
        "wave.ballot" | "subgroup.ballot" => Ok(code.ballot(call.scalar_argument()?)),
        "quad.read.across.x" => across(1),
        "quad.read.across.y" => across(2),
        "quad.read.across.diagonal" => across(3),
        _ => call.unknown(),
    }
}
