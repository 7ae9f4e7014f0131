//! The builtins of OpenCL C, by its specification.

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{self as llvm, CType};

use super::core::integer_dot;
use crate::code::{
    Builder, Builtin, Classes, CollectiveKind, FlawKind, FloatOp, IntOp, Lane, Lowered,
    Participants, Relations, Scalar, Scope, Value,
};
use crate::library::{Call, Reduction, builtin_variable, opencl};

pub(super) fn opencl_c(builtin: &llvm::Builtin, call: Call) -> Lowered<Value> {
    let (code, name) = (call.code, builtin.name.as_str());
    let Some(parameters) = &builtin.parameters else {
        // Only its mangling tells a builtin from a function of the user's that has its name.
        return if name == "printf" { opencl(name, call) } else { call.unknown() };
    };
    let is_signed = parameters.first().is_none_or(is_signed);
    if let Some(builtin) = work_item_function(name) {
        return call.builtin(builtin);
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
        "async_work_group_copy" | "async_work_group_strided_copy" => async_copy(parameters, call),
        "intel_sub_group_shuffle" => collective("shuffle", Scope::Subgroup, is_signed, call),
        "intel_sub_group_shuffle_xor" => {
            collective("shuffle_xor", Scope::Subgroup, is_signed, call)
        }
        "get_sub_group_eq_mask" => builtin_variable(code, "SubgroupEqMask", call.result),
        "get_sub_group_ge_mask" => builtin_variable(code, "SubgroupGeMask", call.result),
        "get_sub_group_gt_mask" => builtin_variable(code, "SubgroupGtMask", call.result),
        "get_sub_group_le_mask" => builtin_variable(code, "SubgroupLeMask", call.result),
        "get_sub_group_lt_mask" => builtin_variable(code, "SubgroupLtMask", call.result),
        _ if name.starts_with("dot") && !call.scalar()?.is_float() => {
            dot_of_integers(name, parameters, call)
        }
        _ if name.starts_with("vload") || name.starts_with("vstore") => {
            let stem: String = name.chars().filter(|next| !next.is_ascii_digit()).collect();
            opencl(&stem, call)
        }
        _ => computation(name, is_signed, call),
    }
}

/// The stride, if there is one, is that of the side in global memory.
fn async_copy(parameters: &[CType], call: Call) -> Lowered<Value> {
    let code = call.code;
    let [CType::Pointer(target, element), _, _, rest @ ..] = parameters else {
        return call.unknown();
    };
    let Some(size) = size_of(element) else { return call.unknown() };
    let one = code.size(1);
    let stride = match rest {
        [_stride, _event] => call.skip(3).scalar_argument()?,
        _ => one,
    };
    let is_gather = target.space == AddressSpace::WORKGROUP;
    code.group_copy(call.scalars()?, if is_gather { [one, stride] } else { [stride, one] }, size);
    Ok(vec![code.constant(call.scalar()?, 0)])
}

/// `dot` and `dot_acc_sat`. With packed operands the name has the signs, as in `dot_4x8packed_su_int`.
fn dot_of_integers(name: &str, parameters: &[CType], call: Call) -> Lowered<Value> {
    let (operation, packing) = name.split_once("_4x8packed_").unwrap_or((name, ""));
    let signs = match (packing, parameters) {
        ("", [x, y, ..]) => [is_signed(x), is_signed(y)],
        ("ss_int", _) => [true, true],
        ("su_int", _) => [true, false],
        ("us_int", _) => [false, true],
        ("uu_uint", _) => [false, false],
        _ => return call.unknown(),
    };
    match operation {
        "dot" => integer_dot(call, signs, false),
        "dot_acc_sat" => integer_dot(call, signs, true),
        _ => call.unknown(),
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
        "dot" if is_float => Ok(vec![code.dot(first, call.skip(1).argument()?)]),
        "min" if is_float => opencl("fmin_common", call),
        "max" if is_float => opencl("fmax_common", call),
        "clamp" if is_float => opencl("fclamp", call),
        "abs" | "abs_diff" | "add_sat" | "sub_sat" | "hadd" | "rhadd" | "clamp" | "min" | "max"
        | "mul_hi" | "mad_hi" | "mad_sat" | "mul24" | "mad24" | "upsample" => {
            opencl(&format!("{}_{name}", if is_signed { 's' } else { 'u' }), call)
        }
        "bit_reverse" => call.each(|[x]| code.int_of(IntOp::Reverse, x)),
        "bitfield_insert" => call.each(|operands| code.with_bit_field(operands)),
        "bitfield_extract_signed" => call.each(|operands| code.bit_field(true, operands)),
        "bitfield_extract_unsigned" => call.each(|operands| code.bit_field(false, operands)),
        // OpenCL C has no builtins of these names, so they are the user's own functions.
        "divide" | "recip" | "fclamp" | "fmin_common" | "fmax_common" => call.unknown(),
        _ if name.starts_with("s_") || name.starts_with("u_") => call.unknown(),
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
        |op: IntOp| read(code.int(op, code.lane_index(), call.skip(1).scalar_argument()?));
    let vote =
        |op: IntOp| call.each(|[x]| code.truth(code.of_all(scope, op, code.is_nonzero(x)), scalar));
    match name {
        "all" => vote(IntOp::And),
        "any" => vote(IntOp::Or),
        "broadcast" if scope == Scope::Group => {
            read(code.flattened(&call.skip(1).arguments.concat()))
        }
        "broadcast" | "shuffle" => read(call.skip(1).scalar_argument()?),
        "broadcast_first" => read(code.first_lane()),
        "shuffle_xor" => shuffle(IntOp::Xor),
        "shuffle_up" => shuffle(IntOp::Sub),
        "shuffle_down" => shuffle(IntOp::Add),
        "elect" => Ok(vec![code.unsigned(code.is_first_lane(), scalar)]),
        "all_equal" => call.each(|[x]| code.truth(code.is_same_in_all(x), scalar)),
        "ballot" => Ok(code.ballot(code.is_nonzero(call.scalar_argument()?))),
        "inverse_ballot" => Ok(vec![call.ballot_bit(code.lane_index())?]),
        "ballot_bit_extract" => Ok(vec![call.ballot_bit(call.skip(1).scalar_argument()?)?]),
        "ballot_bit_count" => Ok(vec![call.ballot_count(Participants::All)?]),
        "ballot_inclusive_scan" => Ok(vec![call.ballot_count(Participants::Inclusive)?]),
        "ballot_exclusive_scan" => Ok(vec![call.ballot_count(Participants::Exclusive)?]),
        "ballot_find_lsb" => Ok(vec![code.lowest_bit(call.ballot(Participants::All)?, scalar)]),
        "ballot_find_msb" => {
            Ok(vec![code.highest_bit(false, call.ballot(Participants::All)?, scalar)])
        }
        "rotate" | "clustered_rotate" => call.rotated(),
        _ => combined(name, scope, is_signed, call),
    }
}

/// A reduction or a scan, such as `scan_inclusive_logical_and`.
fn combined(name: &str, scope: Scope, is_signed: bool, call: Call) -> Lowered<Value> {
    let (code, scalar) = (call.code, call.scalar()?);
    let Some((range, operation)) = name.rsplit_once('_') else { return call.unknown() };
    let Some(reduction) = reduction(operation, is_signed, scalar) else { return call.unknown() };
    let is_logical = range.ends_with("_logical");
    let range = match range.trim_end_matches("_logical") {
        "reduce" => Participants::All,
        "scan_inclusive" => Participants::Inclusive,
        "scan_exclusive" => Participants::Exclusive,
        "clustered_reduce" => Participants::Cluster(call.skip(1).scalar_argument()?.register),
        _ => return call.unknown(),
    };
    if !is_logical {
        return call.each(|[x]| code.combine(scope, reduction, range, x));
    }
    call.each(|[x]| code.truth(code.combine(scope, reduction, range, code.is_nonzero(x)), scalar))
}

impl Builder<'_> {
    /// What a collective builtin returns for a condition. True may be any number but 0.
    fn truth(&self, condition: Lane, scalar: Scalar) -> Lane {
        let [zero, one] = [0, 1].map(|number| self.number(scalar, number));
        let any = self.freeze(self.flawed_if(condition, FlawKind::Undefined, one));
        self.select(condition, self.select(self.is_zero(any), one, any), zero)
    }
}
