//! The fix that writes a `getelementptr` as an index into its base's pointee.
//!
//! In IR an index may run past its array, and in an access chain it may not. So it is not enough
//! that the new indices add up to the same bytes: each has to stay inside its own array.

use spirv_lens_llvm::{Opcode, Operand, Type};

use super::{Chain, constant_index, index_bound};
use crate::Finding;
use crate::ir::{At, Check};

/// The indices after the leading zero: first `known`, and then `written` as they are.
struct Indices<'a> {
    known: Vec<u64>,
    written: &'a [Operand],
    are_in_bounds: bool,
}

/// Adds the fix, if what `chain` addresses is a part of the pointee.
pub(super) fn offer(check: &Check, at: &At, chain: &Chain, finding: Finding) -> Finding {
    let indices = match chain.indices[0].integer() {
        Some(_) => from_constant_start(check, chain),
        None => from_dynamic_start(check, chain),
    };
    let Some(Indices { known, written, are_in_bounds }) = indices else { return finding };

    let known = known.into_iter().map(constant_index);
    let written = written.iter().map(|index| check.text(index.full_span()).to_owned());
    let edits = chain.retyped(check, at, known.chain(written));
    let title = format!("Index from {}", chain.pointee);
    if are_in_bounds { finding.fix(title, edits) } else { finding.guess(title, edits) }
}

/// Replaces the constant indices at the start with the path to what they address. `float, 9` on a
/// `[4 x [4 x float]]` becomes `2, 1`.
fn from_constant_start<'a>(check: &Check, chain: &Chain<'a>) -> Option<Indices<'a>> {
    let count = chain.indices.iter().take_while(|index| index.integer().is_some()).count();
    let (constants, written) = chain.indices.split_at(count);

    // The first index steps through an array that the type leaves implicit.
    let mut reached = Type::array(0, chain.source.clone());
    let mut offset: i64 = 0;
    for index in constants {
        offset = offset.checked_add(check.layout().start_of(&reached, index.integer()?)?)?;
        reached = check.module.select(&reached, index)?.clone();
    }
    let known = path_to(check, &chain.pointee, offset, &reached)?;
    Some(Indices { known, written, are_in_bounds: stay_in_bounds(check, &reached, written) })
}

/// Makes the first index one into the array that the pointee starts with.
fn from_dynamic_start<'a>(check: &Check, chain: &Chain<'a>) -> Option<Indices<'a>> {
    let mut leading = check.module.leading_types(&chain.pointee).enumerate();
    let (depth, array) = leading.find(|(_, ty)| chain.steps_through(check, ty))?;

    let are_in_bounds =
        first_stays_inside(check, chain, array) && stay_in_bounds(check, array, chain.indices);
    Some(Indices { known: vec![0; depth], written: chain.indices, are_in_bounds })
}

/// The first index may be meant to go on into what follows the `array`, unless it is too small
/// for that, or nothing follows.
fn first_stays_inside(check: &Check, chain: &Chain, array: &Type) -> bool {
    if let Type::Array(sequence) | Type::Vector(sequence) = check.module.resolve(array)
        && index_bound::is_below(check, &chain.indices[0], sequence.length)
    {
        return true;
    }
    let is_variable = check.module.variable(chain.base).is_some()
        || check.opcode_of(chain.base) == Some(Opcode::Alloca);
    is_variable && check.layout().size(array) == check.layout().size(&chain.pointee)
}

/// The indices of the `wanted` that starts `offset` bytes into `outer`.
fn path_to(check: &Check, outer: &Type, offset: i64, wanted: &Type) -> Option<Vec<u64>> {
    let path = if offset == 0 { Vec::new() } else { check.layout().path_to(outer, offset).ok()? };
    let outermost = path.last().map_or(outer, |step| &step.selected);
    let depth = check.module.leading_types(outermost).position(|ty| ty == wanted)?;

    let mut indices: Vec<u64> = path.iter().filter_map(|step| step.index).collect();
    indices.extend(std::iter::repeat_n(0, depth));
    Some(indices)
}

/// Whether no constant among the `indices` into `ty` is past the end of its array or vector.
fn stay_in_bounds(check: &Check, ty: &Type, indices: &[Operand]) -> bool {
    let Some(path) = check.module.path_of(ty, indices) else { return false };
    path.iter().all(|step| match (check.module.resolve(&step.container), step.index) {
        (Type::Array(sequence) | Type::Vector(sequence), Some(index)) => index < sequence.length,
        _ => true,
    })
}
