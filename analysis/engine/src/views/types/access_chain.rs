//! The member that an access chain selects, and where it lies.

use std::fmt;

use spirv_lens_base::MAX_NESTING;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand, Step};

use crate::check::Asm;

/// Displayed as in `` `.lights[%i].colour` of `%Scene`, at byte offset 16 + 32 × %i ``.
pub(crate) struct Selection {
    pub path: String,
    container: String,
    /// `None` if a type on the way has no layout.
    offset: Option<String>,
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` of `{}`", self.path, self.container)?;
        match &self.offset {
            Some(offset) => write!(f, ", at byte offset {offset}"),
            None => Ok(()),
        }
    }
}

/// What one index adds to the offset: `count` times `stride` bytes.
struct Term<'a> {
    index: &'a Operand,
    /// `None` for an index that is no constant.
    count: Option<i64>,
    stride: Option<u64>,
}

pub(crate) fn selection(asm: Asm, instruction: Inst) -> Option<Selection> {
    let chain = instruction.chain()?;
    let container = chain.container?;
    let (steps, None) = instruction.walk(chain) else { return None };
    let base_type = instruction.resolve(chain.base)?.ty()?;

    let mut path = String::new();
    let mut terms = Vec::new();
    if let Some(index) = chain.element {
        let count = constant_index(instruction, index);
        if count != Some(0) {
            path += &subscript(instruction, index);
            terms.push(Term { index, count, stride: array_stride(asm, base_type, container) });
        }
    }
    for step in &steps {
        path += &spell_step(asm, instruction, step);
        terms.push(term_of(asm, instruction, step));
    }
    if path.is_empty() {
        return None;
    }
    let offset = spell_offset(instruction, &terms);
    Some(Selection { path, container: container.name().to_owned(), offset })
}

fn spell_step(asm: Asm, instruction: Inst, step: &Step) -> String {
    if step.container.is(Op::TypeStruct)
        && let Some(member) = step.constant
    {
        return match member_name(asm, step.container, member) {
            Some(name) => format!(".{name}"),
            None => format!(".{member}"),
        };
    }
    subscript(instruction, step.index)
}

/// An access chain reads an index as signed, whatever its type says.
fn constant_index(instruction: Inst, index: &Operand) -> Option<i64> {
    let constant = instruction.resolve(index)?;
    let unused = 64 - constant.ty()?.width()?.clamp(1, 64);
    Some(constant.constant()?.cast_signed() << unused >> unused)
}

fn subscript(instruction: Inst, index: &Operand) -> String {
    match constant_index(instruction, index) {
        Some(constant) => format!("[{constant}]"),
        None => format!("[{}]", instruction.text_of(index)),
    }
}

fn spell_offset(instruction: Inst, terms: &[Term]) -> Option<String> {
    let mut constant = 0i64;
    let mut parts = Vec::new();
    for term in terms {
        let stride = term.stride?;
        match term.count {
            Some(count) => {
                constant = constant.wrapping_add(count.wrapping_mul(stride.cast_signed()))
            }
            None => parts.push(format!("{stride} × {}", instruction.text_of(term.index))),
        }
    }
    if constant != 0 || parts.is_empty() {
        parts.insert(0, constant.to_string());
    }
    Some(parts.join(" + "))
}

fn term_of<'a>(asm: Asm, instruction: Inst, step: &Step<'a>) -> Term<'a> {
    let container = step.container;
    if container.is(Op::TypeStruct) {
        let declared = decoration(asm, container, step.constant, "Offset");
        let offset = declared.or_else(|| natural_extent(asm, container, step.constant));
        return Term { index: step.index, count: Some(1), stride: offset };
    }
    let stride = match step.selected.width() {
        Some(bits) if container.is(Op::TypeVector) => Some(bits / 8),
        _ => array_stride(asm, container, step.selected),
    };
    Term { index: step.index, count: constant_index(instruction, step.index), stride }
}

fn array_stride(asm: Asm, array: Inst, element: Inst) -> Option<u64> {
    decoration(asm, array, None, "ArrayStride").or_else(|| natural_extent(asm, element, None))
}

/// The number that a decoration of a type, or of its `member`, has.
fn decoration(asm: Asm, ty: Inst, member: Option<u64>, name: &str) -> Option<u64> {
    let position = if member.is_some() { 2 } else { 1 };
    for each in asm.annotations_of(ty, member) {
        if each.enumerant(position) == Some(name) {
            return each.integer(position + 1);
        }
    }
    None
}

fn member_name<'a>(asm: Asm<'a>, structure: Inst, member: u64) -> Option<&'a str> {
    let annotations = asm.annotations_of(structure, Some(member));
    let name = annotations.into_iter().find(|each| each.is(Op::MemberName))?.string(2)?;
    (!name.is_empty()).then_some(name)
}

/// The size of a type, or the offset of its `member`. A kernel lays its types out as OpenCL C does.
/// A shader's have a layout only where they declare one.
fn natural_extent(asm: Asm, ty: Inst, member: Option<u64>) -> Option<u64> {
    if !asm.context().declared.is_physical() {
        return None;
    }
    Some(natural_layout(asm, ty, member, &mut 0)?.size)
}

struct Layout {
    size: u64,
    alignment: u64,
}

/// With `up_to`, the size is the offset of that member.
fn natural_layout(asm: Asm, ty: Inst, up_to: Option<u64>, visited: &mut u32) -> Option<Layout> {
    *visited += 1;
    if *visited >= MAX_NESTING {
        return None;
    }
    match ty.op()? {
        Op::TypeInt | Op::TypeFloat | Op::TypeVector => {
            let components = ty.components().checked_next_power_of_two()?;
            let size = ty.scalar().width()?.div_ceil(8).checked_mul(components)?;
            Some(Layout { size, alignment: size.max(1) })
        }
        Op::TypeArray => {
            let element = natural_layout(asm, ty.input(0)?, None, visited)?;
            Some(Layout { size: element.size.checked_mul(ty.length()?)?, ..element })
        }
        Op::TypeStruct if !is_packed(asm, ty) => struct_layout(asm, ty, up_to, visited),
        _ => None,
    }
}

fn struct_layout(asm: Asm, ty: Inst, up_to: Option<u64>, visited: &mut u32) -> Option<Layout> {
    let mut offset = 0u64;
    let mut alignment = 1;
    for index in 0..ty.operands().len() {
        let member = natural_layout(asm, ty.input(index)?, None, visited)?;
        offset = offset.checked_next_multiple_of(member.alignment)?;
        if up_to == Some(index as u64) {
            return Some(Layout { size: offset, alignment });
        }
        offset = offset.checked_add(member.size)?;
        alignment = alignment.max(member.alignment);
    }
    Some(Layout { size: offset.checked_next_multiple_of(alignment)?, alignment })
}

fn is_packed(asm: Asm, structure: Inst) -> bool {
    asm.annotations_of(structure, None).iter().any(|each| each.enumerant(1) == Some("CPacked"))
}
