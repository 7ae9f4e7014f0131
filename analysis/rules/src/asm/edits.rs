//! The edits that fixes are made of. They keep to the layout of the user's file.

use spirv_lens_base::{Edit, Span};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, Inst};

/// Adds an `OpCapability` after the others.
pub(super) fn add_capability(module: &Assembly, name: &str) -> Option<Vec<Edit>> {
    let last = preamble(module).filter(|each| each.is(Op::Capability)).last();
    add_to_preamble(module, last, &format!("OpCapability {name}"))
}

/// Adds an `OpExtension` after the capabilities and the other extensions.
pub(super) fn add_extension(module: &Assembly, name: &str) -> Option<Vec<Edit>> {
    add_to_preamble(module, preamble(module).last(), &format!("OpExtension \"{name}\""))
}

/// The capabilities and extensions that a module starts with.
fn preamble(module: &Assembly) -> impl Iterator<Item = Inst<'_>> {
    module.instructions().take_while(|each| each.is(Op::Capability) || each.is(Op::Extension))
}

/// Adds the instruction `text` after `previous`, or else before all others.
fn add_to_preamble(module: &Assembly, previous: Option<Inst>, text: &str) -> Option<Vec<Edit>> {
    if let Some(previous) = previous {
        return Some(vec![insert_after(previous, None, text)]);
    }
    let first = module.instructions().next()?;
    Some(vec![Edit::insert(first.span().start, format!("{text}\n{}", first.indentation()))])
}

/// Puts `result = operation` on a line of its own after `previous` and its comment. If `previous`
/// is indented, the two opcodes are in the same column, as spirv-dis has them.
pub(super) fn insert_after(previous: Inst, result: Option<&str>, operation: &str) -> Edit {
    let assignment = match result {
        Some(name) => format!("{name} = "),
        None => String::new(),
    };
    let indentation = previous.indentation();
    let width = if indentation.is_empty() {
        0
    } else {
        let opcode_offset = (previous.opcode_span().start - previous.span().start) as usize;
        (indentation.len() + opcode_offset).saturating_sub(assignment.len())
    };
    // Reusing the characters keeps a file's tabs.
    let reused = &indentation[..width.min(indentation.len())];
    Edit::insert(previous.line_end(), format!("\n{reused:width$}{assignment}{operation}"))
}

/// Deletes the instruction, with its line if it starts that and no comment follows.
pub(super) fn delete(instruction: Inst) -> Edit {
    let span = instruction.span();
    let has_comment = instruction.line_end() != span.end;
    match instruction.line_start() {
        Some(line_start) if !has_comment => Edit::delete(Span::new(line_start, span.end)),
        _ => Edit::delete(span),
    }
}
