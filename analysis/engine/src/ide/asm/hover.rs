//! What is known of the opcode, the id or the enumerant under the cursor.

use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::Builtin;
use spirv_lens_rules::asm::{Context, needs_of};
use spirv_lens_rules::platform::{incidental_fact, vulkan_facts};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand, Value};
use spirv_lens_spirv::grammar::{self, Enumeration};

use super::words::word_at;
use crate::check::Asm;
use crate::ide::answers::Hover;
use crate::ide::opcodes::{describe_needs, spirv_opcode_hover};
use crate::reference::storage_class_sentence;
use crate::views::ValueType;
use crate::views::types::asm::{decorations, value_type};

const MOST_USERS: usize = 5;
const MOST_DECORATIONS: usize = 12;
const LONGEST_INSTRUCTION: usize = 200;

pub fn hover(asm: Asm, offset: u32) -> Option<Hover> {
    let instruction = asm.module.instruction_before(offset)?;
    if let Some(word) = word_at(instruction, offset) {
        return word_hover(asm, instruction, word);
    }
    if !instruction.opcode_span().touches(offset) {
        return None;
    }
    let mut hover = spirv_opcode_hover(instruction.opcode()?, instruction.opcode_span());
    hover.facts.extend(vulkan_facts(asm.module, instruction));
    Some(hover)
}

fn word_hover(asm: Asm, instruction: Inst, word: &Operand) -> Option<Hover> {
    let span = instruction.span_of(word);
    match word.value {
        Value::Id(id) => Some(id_hover(asm, asm.module.definition(id)?, span)),
        Value::Enumerant(enumeration, value) => Some(Hover {
            span,
            signature: format!("{} {} = {value}", enumeration.name, instruction.text_of(word)),
            facts: enumerant_facts(asm, instruction, enumeration, value),
            ..Hover::default()
        }),
        Value::Opcode(opcode) => Some(spirv_opcode_hover(opcode, span)),
        _ if instruction.is(Op::Extension) => extension_hover(asm, instruction, span),
        _ if instruction.operands().get(1) == Some(word) => extended_hover(asm, instruction, span),
        _ => None,
    }
}

fn id_hover(asm: Asm, definition: Inst, span: Span) -> Hover {
    let name = definition.name();
    let mut hover = match value_type(asm, definition) {
        Some(ty) => value_hover(name, ty),
        None if definition.is_type() => bare_hover(format!("{name} = {}", definition.spelled())),
        None => bare_hover(abbreviate(definition.text(), LONGEST_INSTRUCTION)),
    };
    hover.span = span;
    hover.facts.extend(vulkan_facts(asm.module, definition));

    if let Some(named) = asm.annotations(definition).into_iter().find(|each| each.is(Op::Name))
        && let Some(debug_name) = named.string(1)
        && *debug_name != name[1..]
    {
        hover.facts.push(format!("Named `{debug_name}`."));
    }
    let mut decorations = decorations(asm, definition);
    decorations.truncate(MOST_DECORATIONS);
    if !decorations.is_empty() {
        hover.facts.push(format!("Decorated `{}`.", decorations.join("`, `")));
    }
    hover
}

fn bare_hover(signature: String) -> Hover {
    Hover { signature, ..Hover::default() }
}

fn value_hover(name: &str, ty: ValueType) -> Hover {
    let mut hover = bare_hover(format!("{name}: {}", ty.ty));
    if let Some(value) = ty.constant {
        hover.signature += &format!(" = {value}");
    }
    if let Some(evidence) = ty.evidence {
        hover.facts.push(format!("It is untyped, and {evidence}."));
    }
    if let Some(selects) = ty.selects {
        hover.facts.push(format!("Selects: {selects}."));
    }
    if let Some(symbol) = ty.builtin {
        hover.facts.push(translation_fact(&symbol));
    }
    hover
}

fn extension_hover(asm: Asm, declaration: Inst, span: Span) -> Option<Hover> {
    let facts = vulkan_facts(asm.module, declaration);
    if facts.is_empty() {
        return None;
    }
    Some(Hover { span, facts, ..bare_hover(abbreviate(declaration.text(), LONGEST_INSTRUCTION)) })
}

/// For the word that says which instruction of its set an `OpExtInst` is.
fn extended_hover(asm: Asm, instruction: Inst, span: Span) -> Option<Hover> {
    let (set, opcode) = instruction.extended()?;
    let mut hover = bare_hover(format!("{set} {} = {}", opcode.name, opcode.number));
    hover.span = span;
    if let Some(ty) = value_type(asm, instruction)
        && let Some(symbol) = ty.builtin
    {
        hover.facts.push(translation_fact(&symbol));
    }
    Some(hover)
}

fn translation_fact(symbol: &str) -> String {
    match Builtin::decode(symbol) {
        Some(builtin) if builtin.parameters.is_some() => {
            format!("In LLVM IR this calls `{symbol}`, which is `{builtin}`.")
        }
        _ => format!("In LLVM IR this calls `{symbol}`."),
    }
}

fn enumerant_facts(
    asm: Asm,
    instruction: Inst,
    enumeration: &'static Enumeration,
    value: u32,
) -> Vec<String> {
    let is_capability = instruction.is(Op::Capability);
    let mut facts = Vec::new();
    if enumeration.name == "StorageClass"
        && let Some(class) = enumeration.parts(value).next()
    {
        facts.extend(storage_class_sentence(class.name).map(str::to_owned));
    }
    for part in enumeration.parts(value) {
        facts.extend(describe_needs(&part.needs, is_capability));
    }
    if is_capability && let Some(capability) = instruction.enumerant(0) {
        facts.extend(vulkan_facts(asm.module, instruction));
        facts.extend(incidental_fact(asm.module, instruction));
        facts.push(users_fact(asm, capability));
    }
    facts
}

/// The first lines that need a capability, or one that it implies.
fn users_fact(asm: Asm, capability: &str) -> String {
    let direct = first_users(asm, |name| name == capability);
    if !direct.is_empty() {
        return format!("Needed by {}.", direct.join(", "));
    }
    let implied = grammar::implied_capabilities([capability]);
    let indirect = first_users(asm, |name| implied.contains(name));
    if !indirect.is_empty() {
        return format!("What it implies is needed by {}.", indirect.join(", "));
    }
    "No opcode, enumerant or type here needs it.".to_owned()
}

/// Each as in ``line 12 (`OpTypeInt 64`)``.
fn first_users(asm: Asm, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let context = asm.context();
    let text = asm.document().text();
    let mut users = Vec::new();
    for instruction in asm.module.instructions().filter(|each| !each.is(Op::Capability)) {
        let Some(word) = word_that_needs(&context, instruction, &is_wanted) else { continue };
        let up_to_word = text.slice(Span::new(instruction.opcode_span().start, word.end));
        users.push(format!("line {} (`{up_to_word}`)", asm.line_of(word)));
        if users.len() == MOST_USERS {
            break;
        }
    }
    users
}

/// The first part of an instruction that needs a wanted capability.
fn word_that_needs(
    context: &Context,
    instruction: Inst,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Span> {
    let mut found = None;
    needs_of(context, instruction, &mut |needs, span| {
        if found.is_none() && needs.capabilities.iter().any(|name| is_wanted(name)) {
            found = Some(span);
        }
    });
    found
}
