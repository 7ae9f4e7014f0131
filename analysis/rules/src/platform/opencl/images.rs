//! The types of images, and the operands of what reads and writes them.

use spirv_lens_spirv::{Op, ReadInst};

use super::{forbidden, optional};
use crate::platform::shortfall::{Place, Shortfall};

// The operands of `OpTypeImage`.
const SAMPLED_TYPE: usize = 0;
const DIMENSIONS: usize = 1;
const ARRAYED: usize = 3;
const MULTISAMPLED: usize = 4;
const SAMPLED: usize = 5;
const FORMAT: usize = 6;
const ACCESS: usize = 7;

pub(super) fn check_type<'a, Inst: ReadInst<'a>>(image: Inst) -> Option<Shortfall<Inst>> {
    if !image.is(Op::TypeImage) {
        return None;
    }
    if let Some(fault) = fault_of_type(image) {
        return Some(forbidden(image, fault));
    }
    if image.integer(MULTISAMPLED)? == 0 {
        return None;
    }
    let condition = "it has the extension `cl_khr_gl_msaa_sharing`";
    Some(optional(Place::Instruction(image), "a multisampled image", condition))
}

fn fault_of_type<'a>(image: impl ReadInst<'a>) -> Option<&'static str> {
    let dimensions = image.enumerant(DIMENSIONS)?;
    if !image.input_type(SAMPLED_TYPE)?.is(Op::TypeVoid) {
        return Some("an image whose sampled type is not void");
    }
    if image.integer(SAMPLED)? != 0 {
        return Some("an image whose operand Sampled is not 0");
    }
    if image.integer(ARRAYED)? != 0 && !matches!(dimensions, "1D" | "2D") {
        return Some("an array of images that are neither 1D nor 2D");
    }
    if image.integer(MULTISAMPLED)? != 0 && dimensions != "2D" {
        return Some("a multisampled image that is not 2D");
    }
    if image.enumerant(FORMAT)? != "Unknown" {
        return Some("an image whose format is not Unknown");
    }
    if image.operand_count() <= ACCESS {
        return Some("an image without an access qualifier");
    }
    None
}

pub(super) fn check_operands<'a, Inst: ReadInst<'a>>(access: Inst) -> Option<Shortfall<Inst>> {
    let mask = match access.op()? {
        Op::ImageRead | Op::ImageSampleExplicitLod => 2,
        Op::ImageWrite => 3,
        _ => return None,
    };
    if !access.has_flag(mask, "ConstOffset") {
        return None;
    }
    Some(forbidden(access, "the image operand ConstOffset").note("add it to the coordinate"))
}
