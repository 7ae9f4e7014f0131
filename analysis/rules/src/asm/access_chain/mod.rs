pub(super) mod alignment;
pub(super) mod array_length;
pub(super) mod base;
pub(super) mod index;
pub(super) mod raw;
pub(super) mod result_type;

use spirv_lens_spirv::asm::{Chain, Inst, Step};

/// The type that the chain has come to after these steps.
fn reached<'a>(chain: Chain<'a>, steps: &[Step<'a>]) -> Option<Inst<'a>> {
    match steps.last() {
        Some(last) => Some(last.selected),
        None => chain.container,
    }
}
