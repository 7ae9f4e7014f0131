//! The pieces that fixes are made of.

use spirv_lens_base::{Edit, LINE_BREAKS, Span, first_line, last_line};
use spirv_lens_llvm::{Function, Instruction, ItemId, Name, Operation};

use super::check::Check;

/// A name, with its `%`, that no value of the function has: `wanted`, or that with a number.
pub(super) fn fresh_name(check: &Check, wanted: &str) -> String {
    let mut name = Name::text(wanted);
    if let Some(function) = check.function {
        let mut number = 0;
        while function.locals.iter().any(|local| local.name == name) {
            number += 1;
            name = Name::text(&format!("{wanted}.{number}"));
        }
    }
    format!("%{name}")
}

/// A line break, and the white space that the line of `instruction` starts with.
pub(super) fn next_line(check: &Check, instruction: &Instruction) -> String {
    let before = check.text(Span::new(0, instruction.span.start));
    let line = last_line(before);
    let indent = line.len() - line.trim_start().len();
    format!("\n{}", &line[..indent])
}

/// Makes a call go to `symbol`, which is declared beside the old callee with the call's types,
/// unless it already is. `None` if the module has something else under that name.
pub(super) fn redirect(check: &Check, call: &Operation, symbol: &str) -> Option<Vec<Edit>> {
    let (old_callee, old_function) = check.callee(call)?;
    let name = Name::text(symbol);
    let rename = Edit::replace(check.span(call.operands[0].span), format!("@{name}"));

    if let Some(existing) = check.module.find_global(&name) {
        if !can_stand_in(check.module[existing].function()?, old_function, call) {
            return None;
        }
        return Some(vec![rename]);
    }
    let types: Vec<_> = call.arguments().iter().map(|argument| argument.ty.to_string()).collect();
    let signature = format!("{} @{name}({})", call.ty, types.join(", "));
    Some(vec![rename, declare_beside(check, old_callee, &signature)?])
}

/// Whether `new` is a declaration that `call` can call in the same way as `old`.
fn can_stand_in(new: &Function, old: &Function, call: &Operation) -> bool {
    let taken = new.parameters.iter().map(|parameter| &parameter.ty);
    let given = call.arguments().iter().map(|argument| &argument.ty);
    let has_same_convention = new.has_keyword("spir_func") == old.has_keyword("spir_func");
    new.body.is_none() && has_same_convention && new.result == call.ty && taken.eq(given)
}

/// Removes the attachments that have one of these `names`, such as `range`.
pub(super) fn detach(check: &Check, instruction: &Instruction, names: &[&str]) -> Vec<Edit> {
    let named = instruction.attachments.iter().filter(|each| names.contains(&each.name.as_str()));
    named.map(|attachment| Edit::delete(check.span(attachment.removal_span()))).collect()
}

/// Declares a function with the calling convention of `other`, on the line after that one's
/// declaration.
pub(super) fn declare_beside(check: &Check, other: ItemId, signature: &str) -> Option<Edit> {
    let is_spir_func = check.module[other].function()?.has_keyword("spir_func");
    let convention = if is_spir_func { "spir_func " } else { "" };

    // A comment at the end of the line belongs to the text of the next item.
    let next = &check.module[ItemId(other.0 + 1)];
    let between = &next.text[Span::new(0, next.span.start)];
    let rest_of_line = first_line(between);
    let line_end = check.whole(other).end + rest_of_line.len() as u32;
    Some(Edit::insert(line_end, format!("\ndeclare {convention}{signature}")))
}

/// Deletes an instruction that nothing will use, with its line if it is alone there. `None` if
/// that would shift the numbers of unnamed values, or its result may be named outside an operand.
pub(super) fn delete(check: &Check, instruction: &Instruction) -> Option<Edit> {
    let function = check.function?;
    if check.has_indirect_uses() || deleting_renumbers(function, instruction) {
        return None;
    }
    let span = instruction.full_span();
    let deleted = own_line(&check.item.text, span).unwrap_or(span);
    Some(Edit::delete(check.span(deleted)))
}

/// A value or a block whose name is not written takes the number after the one before it.
fn deleting_renumbers(function: &Function, instruction: &Instruction) -> bool {
    let Some(result) = instruction.result else { return false };
    let is_numbered = function.local(result).name.as_text().is_none();
    let mut unwritten = function.locals.iter().filter(|local| local.span.is_empty());
    is_numbered && unwritten.any(|local| local.span.start > instruction.span.start)
}

/// The line around `span` with its line break, if only white space shares it.
fn own_line(text: &str, span: Span) -> Option<Span> {
    let before = text[..span.start as usize].trim_end_matches([' ', '\t']);
    let after = text[span.end as usize..].trim_start_matches([' ', '\t']);
    let later_lines = after.strip_prefix("\r\n").or(after.strip_prefix(LINE_BREAKS))?;
    if !before.ends_with(LINE_BREAKS) {
        return None;
    }
    Some(Span::from(before.len()..text.len() - later_lines.len()))
}
