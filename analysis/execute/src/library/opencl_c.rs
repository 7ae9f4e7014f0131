//! The builtins of OpenCL C, by its specification.

use spirv_lens_llvm::{self as llvm, CType};

use crate::code::{
    Builtin, Classes, CollectiveKind, FloatOp, IntOp, Lane, Lowered, Participants, Relations,
    Scalar, Scope, Value,
};
use crate::library::{Call, Reduction, opencl};

pub(super) fn opencl_c(builtin: &llvm::Builtin, call: Call) -> Lowered<Value> {
    let (code, name) = (call.code, builtin.name.as_str());
    let Some(parameters) = &builtin.parameters else {
        // Only its mangling tells a builtin from a function of the user's that has its name.
        return if name == "printf" { opencl(name, call) } else { call.unknown() };
    };
    let is_signed = parameters.first().is_none_or(is_signed);
    if let Some(builtin) = work_item_function(name) {
        let dimension =
            call.scalars().map_or_else(|_| code.number(Scalar::I32, 0), |[dimension]| dimension);
        return Ok(vec![code.builtin(builtin, dimension, call.scalar()?)]);
    }
    if let Some(ty) = name.strip_prefix("convert_") {
        return call.converted(is_signed, !ty.starts_with('u'));
    }
    if let Some(name) = name.strip_prefix("atomic_").or(name.strip_prefix("atom_")) {
        return atomic(name.trim_end_matches("_explicit"), is_signed, call);
    }
    if let Some(name) = name.strip_prefix("work_group_") {
        return collective(name, Scope::Group, is_signed, call);
    }
    if let Some(name) = name.strip_prefix("sub_group_") {
        return collective(
            name.trim_start_matches("non_uniform_"),
            Scope::Subgroup,
            is_signed,
            call,
        );
    }
    match name {
        "barrier" => collective(name, Scope::Group, is_signed, call),
        "mem_fence" | "read_mem_fence" | "write_mem_fence" | "wait_group_events" => Ok(Vec::new()),
        "async_work_group_copy" => {
            let element = parameters.first().and_then(CType::pointee).and_then(size_of);
            let Some(element) = element else { return call.unknown() };
            code.group_copy(call.scalars()?, element);
            Ok(vec![code.constant(call.scalar()?, 0)])
        }
        _ if name.starts_with("vload") || name.starts_with("vstore") => {
            let stem: String = name.chars().filter(|next| !next.is_ascii_digit()).collect();
            opencl(&stem, call)
        }
        _ => computation(name, is_signed, call),
    }
}

/// Whether the integers in this type have a sign.
fn is_signed(ty: &CType) -> bool {
    match ty {
        CType::Scalar(scalar) => !scalar.name.starts_with('u') && scalar.name != "bool",
        CType::Vector(_, inner)
        | CType::Pointer(_, inner)
        | CType::Reference(_, inner)
        | CType::Atomic(inner) => is_signed(inner),
        CType::Named(_) => true,
    }
}

fn size_of(ty: &CType) -> Option<u64> {
    match (ty, ty.lowered()?) {
        (CType::Vector(length, element), _) => Some(length.next_power_of_two() * size_of(element)?),
        (_, llvm::Type::Integer(bits)) => Some(bits.div_ceil(8).into()),
        (_, llvm::Type::Float(kind)) => Some((kind.bits() / 8).into()),
        _ => None,
    }
}

fn work_item_function(name: &str) -> Option<Builtin> {
    Some(match name.strip_prefix("get_")? {
        "global_id" => Builtin::GlobalId,
        "local_id" => Builtin::LocalId,
        "group_id" => Builtin::GroupId,
        "global_size" => Builtin::GlobalSize,
        "local_size" | "enqueued_local_size" => Builtin::GroupSize,
        "num_groups" => Builtin::GroupCount,
        "global_offset" => Builtin::GlobalOffset,
        "global_linear_id" => Builtin::GlobalIndex,
        "local_linear_id" => Builtin::LocalIndex,
        "work_dim" => Builtin::Dimensions,
        "sub_group_id" => Builtin::SubgroupId,
        "num_sub_groups" | "enqueued_num_sub_groups" => Builtin::SubgroupCount,
        "sub_group_size" => Builtin::SubgroupSize,
        "max_sub_group_size" => Builtin::SubgroupMaxSize,
        "sub_group_local_id" => Builtin::LaneIndex,
        _ => return None,
    })
}

fn computation(name: &str, is_signed: bool, call: Call) -> Lowered<Value> {
    const LESS: Relations = Relations::LESS;
    const EQUAL: Relations = Relations::EQUAL;
    const GREATER: Relations = Relations::GREATER;
    let code = call.code;
    let Ok([first]) = call.values() else { return call.unknown() };
    let is_float = first[0].scalar.is_float();
    // True is 1 in a scalar, and -1 in a vector.
    let truth = |is: Lane| {
        call.scalar().map_or(is, |scalar| code.resize(is, scalar, call.result.len() > 1))
    };
    let compare = |relations: Relations| call.each(|[x, y]| truth(code.compare(relations, x, y)));
    let class = |classes: Classes| call.each(|[x]| truth(code.is_in(classes, x)));
    match name {
        "isequal" => compare(EQUAL),
        "isnotequal" => compare(!EQUAL),
        "isgreater" => compare(GREATER),
        "isgreaterequal" => compare(GREATER | EQUAL),
        "isless" => compare(LESS),
        "islessequal" => compare(LESS | EQUAL),
        "islessgreater" => compare(LESS | GREATER),
        "isordered" => compare(!Relations::UNORDERED),
        "isunordered" => compare(Relations::UNORDERED),
        "isfinite" => class(!Classes::NOT_FINITE),
        "isinf" => class(Classes::INFINITY),
        "isnan" => class(Classes::NAN),
        "isnormal" => class(Classes::NORMAL),
        "signbit" => call.each(|[x]| truth(code.has_sign_bit(x))),
        "any" => Ok(vec![truth(code.is_negative(code.reduce(IntOp::Or, first)))]),
        "all" => Ok(vec![truth(code.is_negative(code.reduce(IntOp::And, first)))]),
        "dot" if is_float => Ok(vec![code.dot(first, call.values::<2>()?[1])]),
        "min" if is_float => opencl("fmin_common", call),
        "max" if is_float => opencl("fmax_common", call),
        "clamp" if is_float => opencl("fclamp", call),
        "abs" | "abs_diff" | "add_sat" | "sub_sat" | "hadd" | "rhadd" | "clamp" | "min" | "max"
        | "mul_hi" | "mad_hi" | "mad_sat" | "mul24" | "mad24" | "upsample" => {
            opencl(&format!("{}_{name}", if is_signed { 's' } else { 'u' }), call)
        }
        _ => opencl(name, call),
    }
}

/// The operation that a builtin names, as the `max` of `atomic_fetch_max`.
fn reduction(name: &str, is_signed: bool, scalar: Scalar) -> Option<Reduction> {
    let (int, float) = match name {
        "add" => (IntOp::Add, Some(FloatOp::Add)),
        "sub" => (IntOp::Sub, Some(FloatOp::Sub)),
        "mul" => (IntOp::Mul, Some(FloatOp::Mul)),
        "min" => (if is_signed { IntOp::SMin } else { IntOp::UMin }, Some(FloatOp::MinNumber)),
        "max" => (if is_signed { IntOp::SMax } else { IntOp::UMax }, Some(FloatOp::MaxNumber)),
        "and" => (IntOp::And, None),
        "or" => (IntOp::Or, None),
        "xor" => (IntOp::Xor, None),
        _ => return None,
    };
    if scalar.is_float() { float.map(Reduction::Float) } else { Some(Reduction::Int(int)) }
}

/// `name` is without its `atomic_` and its `_explicit`.
fn atomic(name: &str, is_signed: bool, call: Call) -> Lowered<Value> {
    let code = call.code;
    if name == "work_item_fence" {
        return Ok(Vec::new());
    }
    let [pointer] = call.scalars()?;
    let operand = || call.scalars().map(|[_, operand]| operand);
    let old = match name {
        "load" => code.atomic_load(pointer, call.scalar()?),
        "store" | "init" | "flag_clear" => {
            code.atomic_store(
                pointer,
                if name == "flag_clear" { code.number(Scalar::I32, 0) } else { operand()? },
            );
            return Ok(Vec::new());
        }
        "flag_test_and_set" => {
            code.is_nonzero(code.atomically(pointer, Scalar::I32, |_| code.number(Scalar::I32, 1)))
        }
        "inc" | "dec" => code.atomically(pointer, call.scalar()?, |old| {
            code.int_with(IntOp::Add, old, if name == "inc" { 1 } else { -1 })
        }),
        "xchg" | "exchange" => {
            let new = operand()?;
            code.atomically(pointer, new.scalar, |_| new)
        }
        "cmpxchg" => {
            let [_, expected, new] = call.scalars()?;
            let (old, _) = code.compare_and_swap(pointer, expected, new);
            old
        }
        "compare_exchange_strong" | "compare_exchange_weak" => {
            let [_, expected, new] = call.scalars()?;
            let (old, has_swapped) =
                code.compare_and_swap(pointer, code.load_packed(expected, &[new.scalar])?[0], new);
            code.store_packed(expected, &[old])?;
            has_swapped
        }
        _ => {
            let operand = operand()?;
            match reduction(name.trim_start_matches("fetch_"), is_signed, operand.scalar) {
                Some(Reduction::Int(op)) => {
                    code.atomically(pointer, operand.scalar, |old| code.int(op, old, operand))
                }
                Some(Reduction::Float(op)) => {
                    code.atomically(pointer, operand.scalar, |old| code.float(op, old, operand))
                }
                None => return call.unknown(),
            }
        }
    };
    Ok(vec![old])
}

/// `name` is without its `work_group_` or `sub_group_`.
fn collective(name: &str, scope: Scope, is_signed: bool, call: Call) -> Lowered<Value> {
    let code = call.code;
    if name == "barrier" {
        code.collective(scope, CollectiveKind::Barrier);
        return Ok(Vec::new());
    }
    let scalar = call.scalar()?;
    let read = |source: Lane| call.each(|[x]| code.read_from(scope, x, source));
    let shuffle =
        |op: IntOp| read(code.int(op, code.lane_index(), call.skip(1).scalars::<1>()?[0]));
    let vote = |op: IntOp| {
        call.each(|[x]| code.unsigned(code.of_all(scope, op, code.is_nonzero(x)), scalar))
    };
    match (name, name.rsplit_once('_')) {
        ("all", _) => vote(IntOp::And),
        ("any", _) => vote(IntOp::Or),
        ("broadcast", _) if scope == Scope::Group => {
            read(code.flattened(&call.skip(1).arguments.concat()))
        }
        ("broadcast" | "shuffle", _) => read(call.skip(1).scalars::<1>()?[0]),
        ("broadcast_first", _) => read(code.first_lane()),
        ("shuffle_xor", _) => shuffle(IntOp::Xor),
        ("shuffle_up", _) => shuffle(IntOp::Sub),
        ("shuffle_down", _) => shuffle(IntOp::Add),
        ("elect", _) => Ok(vec![code.unsigned(code.is_first_lane(), scalar)]),
        ("all_equal", _) => call.each(|[x]| code.unsigned(code.is_same_in_all(x), scalar)),
        ("ballot", _) => Ok(code.ballot(code.is_nonzero(call.scalars::<1>()?[0]))),
        (_, Some((range, operation)))
            if let Some(reduction) = reduction(operation, is_signed, scalar) =>
        {
            let range = match range {
                "reduce" => Participants::All,
                "scan_inclusive" => Participants::Inclusive,
                "scan_exclusive" => Participants::Exclusive,
                "clustered_reduce" => Participants::Cluster(call.scalars::<2>()?[1].register),
                _ => return call.unknown(),
            };
            call.each(|[x]| code.combine(scope, reduction, range, x))
        }
        _ => call.unknown(),
    }
}
