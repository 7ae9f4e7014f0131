//! Places that a message, a dump or the source map gives without a search.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use spirv_lens_base::{LineIndex, Span};
use spirv_lens_llvm::{Module, Name, Opcode, SyntaxError, TokenKind, tokenize};
use spirv_lens_spirv::{Binary, Id, Names};

use super::{Culprit, named_function, refine};
use crate::compiler::BINARY;
use crate::map::named_item;
use crate::message::ToolMessage;
use crate::rewrite::{Derived, Part, Step, Tagged};
use crate::{Backend, Error, Link, Origin, Site, SourceMap, mir};

/// Each message about a machine instruction, with the pass that gives it.
const SELECTION_FAILURES: [(&str, &str); 2] =
    [("cannot select: ", "instruction-select"), ("unable to legalize instruction: ", "legalizer")];

/// llc reads on past the end of a half-typed line and blames the next. Our parser knows which line
/// stopped short.
pub(super) fn syntax_error(current: &Derived, line: u32, column: u32) -> Culprit {
    let module = &current.module;
    let text = module.text();
    let lines = LineIndex::new(&text);
    let within_line = lines.line_span(&text, line);
    let mut offset =
        within_line.start.saturating_add(column.saturating_sub(1)).min(within_line.end);
    while !text.is_char_boundary(offset as usize) {
        offset -= 1;
    }
    let token_from = |offset: u32| {
        tokenize(&text[offset as usize..])
            .next()
            .map_or(Span::at(text.len() as u32), |token| token.span.shifted(offset))
    };
    let leads_there = |error: &SyntaxError| {
        (lines.line(error.span.start)..=lines.line(token_from(error.span.end).start))
            .contains(&line)
    };
    let ours = module.errors().find(leads_there);
    let token = Some(token_from(offset))
        .filter(|token| token.start == offset && token.end <= within_line.end);
    let span = ours.as_ref().map_or(token.unwrap_or(Span::at(offset)), |error| error.span);
    // An error at the very end of an item belongs to it, and not to the white space that starts the
    // next.
    let item = module.item_at(span.start - u32::from(span.is_empty() && span.start > 0));
    let body = module[item].function().and_then(|function| function.body.as_ref());
    let in_body = body.is_some_and(|body| module.absolute(item, body.span).touches(span.start));
    let step = Step { item, part: if in_body { Part::Body } else { Part::Item } };
    Culprit {
        span: Some(span),
        message: ours.map(|error| error.message),
        ..Culprit::new(current, Some(step))
    }
}

/// The verifier prints the values that it complains of. The last instruction among them is the one
/// at fault.
pub(super) fn printed_values(current: &Derived, failure: &ToolMessage) -> Option<Culprit> {
    let module = &current.module;
    let (instructions, others): (Vec<&String>, Vec<&String>) =
        failure.values.iter().partition(|value| value.starts_with("  "));
    let Some((last, earlier)) = instructions.split_last() else {
        let name = Name::parse(others.iter().find_map(|value| value.split_once(" @"))?.1);
        return Some(Culprit::new(
            current,
            Some(Step { item: module.find_global(&name)?, part: Part::Item }),
        ));
    };
    let [step] = find_printed(module, last)[..] else { return None };
    let nearby = earlier.iter().filter_map(|text| {
        find_printed(module, text).into_iter().find(|other| other.item == step.item)
    });
    let related = nearby
        .map(|other| (other.span(module), "the verifier names this instruction too".to_owned()))
        .collect();
    Some(Culprit { related, ..Culprit::new(current, Some(step)) })
}

/// The instructions that have the opcode and the names of one that LLVM printed.
fn find_printed(module: &Module, printed: &str) -> Vec<Step> {
    fn outline(text: &str) -> (Option<Opcode>, Vec<Name>) {
        let opcode = tokenize(text).find_map(|token| Opcode::from_keyword(&text[token.span]));
        let names = tokenize(text)
            .filter(|token| matches!(token.kind, TokenKind::Local | TokenKind::Global));
        (opcode, names.map(|token| Name::parse(&text[token.span][1..])).collect())
    }
    let wanted = outline(printed);
    let mut found = Vec::new();
    for (item, function) in module.definitions() {
        for (index, instruction) in function.instructions().iter().enumerate() {
            if Some(instruction.operation.opcode) == wanted.0
                && outline(&module[item].text[instruction.span]) == wanted
            {
                found.push(Step { item, part: Part::Instruction(index) });
            }
        }
    }
    found
}

impl Backend {
    /// "Cannot select" names a virtual register, and a dump of the tagged function shows whose it
    /// is.
    pub(super) fn unselected_instruction(
        &self,
        current: &Derived,
        failure: &ToolMessage,
    ) -> Result<Option<Culprit>, Error> {
        let module = &current.module;
        let kind = SELECTION_FAILURES.iter().find(|(start, _)| failure.message.starts_with(start));
        let (Some((start, pass)), Some(function)) = (kind, named_function(module, failure)) else {
            return Ok(None);
        };
        let tagged = Tagged::for_dumps(module, &[function]);
        let run = self.run_compiler(&tagged.text, &[BINARY, &format!("-print-before={pass}")])?;
        let again = ToolMessage::of_compiler(failure.program, &run);
        let find = || {
            let wanted = mir::Instruction::parse(again.message.strip_prefix(start)?)
                .filter(|_| failure.recurs_as(&again))?;
            let dumped = mir::functions(&run.stderr).pop()?.instructions;
            let found = dumped
                .iter()
                .find(|each| each.register.is_some() && each.register == wanted.register)?;
            let (item, index) = tagged.instruction(found.tag?)?;
            let step = Step { item, part: Part::Instruction(index) };
            // The initializers of globals get the tag of the first instruction, and constants that
            // of a user.
            (index > 0 && refine::constant_expressions(module, step).is_empty()).then_some(step)
        };
        Ok(find().map(|step| Culprit::new(current, Some(step))))
    }

    /// The IR instruction that became the one that spirv-val rejects, if that is inside a function.
    pub(super) fn invalid_instruction(
        &self,
        current: &Derived,
        failure: &ToolMessage,
        output: &Binary,
    ) -> Result<Option<Culprit>, Error> {
        let module = &current.module;
        let Some(index) = failure.instruction else { return Ok(None) };
        let function = output.functions().into_iter().find(|range| range.contains(&index));
        let function = function.and_then(|range| named_item(module, output, range.start));
        let Some(function) = function.filter(|&id| module[id].is_definition()) else {
            return Ok(None);
        };
        let map = self.source_map(module, output, &[function])?;
        let Some(Link { item, site: Site::Instruction(index), origin: Origin::Exact }) =
            map.links[index]
        else {
            return Ok(None);
        };
        let message = Some(Self::in_users_names(module, failure, output, Some(&map)));
        Ok(Some(Culprit {
            message,
            ..Culprit::new(current, Some(Step { item, part: Part::Instruction(index) }))
        }))
    }

    /// spirv-val's message, with the IR's names in place of its `<id> '16[%16]'`.
    pub(super) fn in_users_names(
        module: &Module,
        failure: &ToolMessage,
        output: &Binary,
        map: Option<&SourceMap>,
    ) -> String {
        static ID: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:<id> )?'([0-9]+)\[[^\]]*\](?:'s|')").expect("valid pattern")
        });
        let names =
            map.map_or_else(|| Names::new(output, |_| None), |map| map.names(module, output));
        let rename = |found: &Captures| {
            let id = Id(found[1].parse().unwrap_or(0));
            let in_ir = output.position(id).and_then(|index| match map {
                Some(map) => map.ir_name(module, output, index),
                None => {
                    Some(module[named_item(module, output, index)?].symbol.as_ref()?.to_string())
                }
            });
            let possessive = if found[0].ends_with('s') { "'s" } else { "" };
            format!("`{}`{possessive}", in_ir.unwrap_or_else(|| format!("%{}", names.get(id))))
        };
        ID.replace_all(&failure.message, rename).into_owned()
    }
}
