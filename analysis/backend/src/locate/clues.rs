//! Places that a message, a dump or the source map gives without a search.

use spirv_lens_base::{LineIndex, Span};
use spirv_lens_llvm::{ItemId, Module, Name, Namespace, SyntaxError, tokenize, with_line_feeds};
use spirv_lens_spirv::{Binary, Names, grammar};

use super::contents::constant_expressions;
use super::culprit::Culprit;
use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::map::{Link, Origin, Site, SourceMap, named_item};
use crate::message::{self, Outline, Refusal, Spelling, ToolMessage};
use crate::mir;
use crate::rewrite::{Derived, Part, Step, Tagged};

/// The place of a syntax error that the compiler has reported at `line` and `column`.
pub(super) fn syntax_error(current: &Derived, line: u32, column: u32) -> Culprit {
    let module = &current.module;
    let text = module.text();
    let lines = LineIndex::new(&with_line_feeds(&text));
    // llc reads on past the end of a half-typed line and blames the next token. Our parser knows
    // which line stopped short.
    let leads_there = |error: &SyntaxError| {
        let next_token = token_from(&text, error.span.end);
        lines.line(error.span.start) <= line && line <= lines.line(next_token.start)
    };
    let ours = module.errors().find(leads_there);
    let span = match &ours {
        Some(error) => error.span,
        None => token_at_column(&text, lines.line_span(&text, line), column),
    };
    Culprit {
        span: Some(span),
        message: ours.map(|error| error.message),
        ..Culprit::at(current, step_around(module, span))
    }
}

/// The token that starts at this column of the line, or else the empty span there.
fn token_at_column(text: &str, line: Span, column: u32) -> Span {
    let offset = line.start.saturating_add(column.saturating_sub(1)).min(line.end);
    let offset = text.floor_char_boundary(offset as usize) as u32;
    let token = token_from(text, offset);
    if token.start == offset && token.end <= line.end { token } else { Span::at(offset) }
}

/// The first token at or after `offset`, or else the end of the text.
fn token_from(text: &str, offset: u32) -> Span {
    match tokenize(&text[offset as usize..]).next() {
        Some(token) => token.span.shifted(offset),
        None => Span::at(text.len() as u32),
    }
}

/// What has to go for a syntax error to go: the body that it is in, or else its item.
fn step_around(module: &Module, error: Span) -> Step {
    // An error at the very end of an item belongs to it, and not to the white space that starts the
    // next.
    let offset = if error.is_empty() { error.start.saturating_sub(1) } else { error.start };
    let item = module.item_at(offset);
    if let Some(function) = module[item].function()
        && let Some(body) = &function.body
        && module.absolute(item, body.span).touches(error.start)
    {
        return Step { item, part: Part::Body };
    }
    Step::of_item(item)
}

/// The verifier prints the values that it complains of. The last instruction among them is the one
/// at fault.
pub(super) fn printed_values(current: &Derived, failure: &ToolMessage) -> Option<Culprit> {
    let module = &current.module;
    let Some((last, earlier)) = failure.printed.instructions.split_last() else {
        let global = module.find_global(failure.printed.global.as_ref()?)?;
        return Some(Culprit::at(current, Step::of_item(global)));
    };
    // If several functions have such an instruction, only bisecting can tell which is meant.
    let [step] = instructions_like(module, last)[..] else { return None };
    let mut culprit = Culprit::at(current, step);
    for outline in earlier {
        let alike = instructions_like(module, outline);
        if let Some(other) = alike.iter().find(|other| other.item == step.item) {
            let label = "the verifier names this instruction too".to_owned();
            culprit.related.push((other.span(module), label));
        }
    }
    Some(culprit)
}

/// The instructions that have the opcode and the names of one that LLVM printed.
fn instructions_like(module: &Module, printed: &Outline) -> Vec<Step> {
    let mut found = Vec::new();
    for (item, function) in module.definitions() {
        for (index, instruction) in function.instructions().iter().enumerate() {
            if Some(instruction.operation.opcode) == printed.opcode
                && Outline::of(&module[item].text[instruction.span]) == *printed
            {
                found.push(Step::of_instruction(item, index));
            }
        }
    }
    found
}

/// "Cannot select" and "unable to legalize" name a virtual register. A dump of the tagged function
/// shows which instruction of the IR that is for.
pub(super) fn refused_instruction(
    backend: &Backend,
    current: &Derived,
    failure: &ToolMessage,
) -> Result<Option<Culprit>, Error> {
    let module = &current.module;
    let dump_flag = match failure.refusal {
        Some(Refusal::CannotSelect) => "-print-before=instruction-select",
        Some(Refusal::CannotLegalize) => "-print-before=legalizer",
        _ => return Ok(None),
    };
    if failure.register.is_none() {
        return Ok(None);
    }
    let Some(function) = failure.function_in(module) else { return Ok(None) };

    let tagged = Tagged::for_dumps(module, &[function]);
    let run = backend.run_compiler(&tagged.text, &[BINARY, dump_flag])?;
    // The registers of this run have numbers of their own.
    let again = message::read_compiler(failure.program, &run);
    if !failure.recurs_as(&again) {
        return Ok(None);
    }
    let Some(register) = &again.register else { return Ok(None) };
    let Some(tag) = tag_of_register(&run.stderr, register) else { return Ok(None) };
    let Some((item, index)) = tagged.instruction(tag) else { return Ok(None) };

    // The initializers of globals get the tag of the first instruction, and a constant gets that of
    // its user. Such a tag proves nothing.
    let step = Step::of_instruction(item, index);
    if index == 0 || !constant_expressions(module, step).is_empty() {
        return Ok(None);
    }
    Ok(Some(Culprit::at(current, step)))
}

/// The tag of the instruction that defines `register` in the last function of the dump.
fn tag_of_register(dump: &str, register: &str) -> Option<u32> {
    let function = mir::functions(dump).pop()?;
    function.instructions.iter().find(|each| each.register == Some(register))?.tag
}

/// The IR instruction that became the one that spirv-val rejects, if that is inside a function.
pub(super) fn invalid_instruction(
    backend: &Backend,
    current: &Derived,
    failure: &ToolMessage,
    output: &Binary,
) -> Result<Option<Culprit>, Error> {
    let module = &current.module;
    let blamed = forbidden_instruction(failure, output).or(failure.validator.instruction);
    let Some(position) = blamed else { return Ok(None) };
    if let Some(culprit) = misplaced_member(current, failure, output, position) {
        return Ok(Some(culprit));
    }
    let Some(function) = function_around(module, output, position) else { return Ok(None) };
    let map = backend.source_map(module, output, &[function])?;
    let Some(Link { item, site: Site::Instruction(index), origin: Origin::Exact }) =
        map.links[position]
    else {
        return Ok(None);
    };
    let mut culprit = Culprit::at(current, Step::of_instruction(item, index));
    culprit.message = Some(in_users_names(module, failure, output, Some(&map)));
    Ok(Some(culprit))
}

/// spirv-val blames the entry point for an instruction that its stage forbids. The last id in its
/// message is the function that has it.
fn forbidden_instruction(failure: &ToolMessage, output: &Binary) -> Option<usize> {
    let forbidden = failure.validator.forbidden_opcodes.as_ref()?;
    let start = output.position(failure.validator.ids.last()?.id)?;
    let mut code = output.functions().into_iter().find(|range| range.start == start)?;
    code.find(|&position| {
        let opcode = grammar::opcode(output.instructions[position].opcode.into());
        opcode.is_some_and(|opcode| forbidden.iter().any(|name| name == opcode.name))
    })
}

/// A complaint about the offset of a member belongs on the definition of its struct, if that has a
/// name.
fn misplaced_member(
    current: &Derived,
    failure: &ToolMessage,
    output: &Binary,
    position: usize,
) -> Option<Culprit> {
    let module = &current.module;
    failure.validator.misplaced_member?;
    let name = output.name(output.instructions[position].result?)?;
    let definition = module.find(Namespace::Type, &Name::text(name))?;
    let mut culprit = Culprit::at(current, Step::of_item(definition));
    culprit.message = Some(in_users_names(module, failure, output, None));
    Some(culprit)
}

/// The function of the IR in whose code the output's instruction at `position` is.
fn function_around(module: &Module, output: &Binary, position: usize) -> Option<ItemId> {
    let code = output.functions().into_iter().find(|range| range.contains(&position))?;
    let id = named_item(module, output, code.start)?;
    if module[id].is_definition() { Some(id) } else { None }
}

/// spirv-val's message, with the IR's names in place of its `<id> '16[%16]'`. Without a source
/// map, only functions and global variables have their names from the IR.
pub(super) fn in_users_names(
    module: &Module,
    failure: &ToolMessage,
    output: &Binary,
    map: Option<&SourceMap>,
) -> String {
    let names_in_output = match map {
        Some(map) => map.names(module, output),
        None => Names::new(output, |_| None),
    };
    let name_in_ir = |position: usize| {
        if let Some(map) = map {
            return map.ir_name(module, output, position);
        }
        let item = named_item(module, output, position)?;
        Some(module[item].symbol.as_ref()?.to_string())
    };
    failure.with_names(|mention| {
        if !matches!(mention.spelling, Spelling::Quoted | Spelling::Possessive) {
            return None;
        }
        let name = output.position(mention.id).and_then(name_in_ir);
        Some(name.unwrap_or_else(|| format!("%{}", names_in_output.get(mention.id))))
    })
}
