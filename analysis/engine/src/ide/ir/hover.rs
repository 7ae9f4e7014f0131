//! What is known of the name, the opcode or the type under the cursor.

use spirv_lens_backend::Pointer;
use spirv_lens_base::{AddressSpace, Span, abbreviate};
use spirv_lens_llvm::{
    Definition, Function, Instruction, Item, ItemId, ItemKind, LocalId, Opcode, Operand, Symbol,
    Token, TokenKind, Type, demangled,
};

use super::facts::{
    LONGEST_TEXT, MOST_ROWS, became, function_facts, layout_facts, pointer_facts, predecessors_fact,
};
use super::names::{Named, name_at};
use super::tokens::{line_tokens, token_at};
use crate::check::Ir;
use crate::ide::answers::Hover;
use crate::ide::opcodes::ir_opcode_hover;
use crate::reference::storage_class_sentence;
use crate::views::types::selection::selects;

/// How many tokens back the start of a type is looked for.
const LONGEST_TYPE: usize = 24;

pub fn hover(ir: Ir, offset: u32) -> Option<Hover> {
    if let Some((named, span)) = name_at(ir, offset) {
        let hover = match named {
            Named::Local(id, function, local) => local_hover(ir, id, function, local)?,
            Named::Symbol(symbol) => symbol_hover(ir, symbol)?,
        };
        return Some(Hover { span, ..hover });
    }
    let (id, token) = token_at(ir, offset)?;
    Some(Hover { span: ir.module.absolute(id, token.span), ..word_hover(ir, id, token)? })
}

fn local_hover(ir: Ir, id: ItemId, function: &Function, local: LocalId) -> Option<Hover> {
    let named = function.local(local);
    let ty = ir.module.local_type(function, local);
    let signature = abbreviate(&format!("{ty} %{}", named.name), LONGEST_TEXT);
    let mut hover = Hover { signature, ..Hover::default() };
    match named.definition {
        Definition::Missing => return None,
        Definition::Parameter(index) => {
            let owner = ir.module[id].symbol.as_ref()?;
            hover.facts.push(format!("Parameter {} of `{owner}`.", index + 1));
        }
        Definition::Instruction(index) => {
            hover.spirv = became(ir, id, function.instructions()[index as usize].span);
        }
        Definition::Block(index) => hover.facts.push(predecessors_fact(function, index as usize)),
    }
    hover.facts.extend(pointer_facts(ir, Pointer { item: id, local: Some(local) }));
    Some(hover)
}

fn symbol_hover(ir: Ir, symbol: &Symbol) -> Option<Hover> {
    let module = ir.module;
    let id = module.definition_of(symbol)?;
    let item = &module[id];
    let mut hover = Hover { signature: heading(item), ..Hover::default() };
    match &item.kind {
        ItemKind::Function(function) => {
            hover.facts = function_facts(module, &symbol.name, function)
        }
        ItemKind::Global(_) => {
            hover.facts = pointer_facts(ir, Pointer { item: id, local: None });
            hover.spirv = became(ir, id, item.span);
        }
        ItemKind::Type(_) => {
            hover.facts = layout_facts(ir, &Type::named(symbol.name.clone()));
            hover.spirv = became(ir, id, item.span);
        }
        ItemKind::Metadata(_) | ItemKind::NamedMetadata => {
            let used = item.references.iter().filter_map(|used| module.definition_of(used));
            for inner in used.filter(|&inner| inner != id).take(MOST_ROWS) {
                hover.signature.push('\n');
                hover.signature += &heading(&module[inner]);
            }
        }
        _ => {}
    }
    if let Some(name) = symbol.name.as_text().and_then(demangled)
        && (item.is_definition() || item.global().is_some() || name.contains("::"))
    {
        hover.facts.insert(0, format!("In C++ it is `{}`.", abbreviate(&name, LONGEST_TEXT)));
    }
    Some(hover)
}

/// The item's text, without a function's body.
fn heading(item: &Item) -> String {
    let mut span = item.span;
    if let Some(function) = item.function()
        && let Some(body) = &function.body
    {
        span.end = body.span.start;
    }
    abbreviate(item.text[span].trim_end(), LONGEST_TEXT)
}

fn word_hover(ir: Ir, id: ItemId, token: Token) -> Option<Hover> {
    let item = &ir.module[id];
    if token.kind == TokenKind::Word
        && let Some(opcode) = Opcode::from_keyword(&item.text[token.span])
    {
        return Some(opcode_hover(ir, id, token.span, opcode));
    }
    let line: Vec<Token> = line_tokens(item, token.span.start).collect();
    if let Some(number) = address_space_around(item, &line, token) {
        return address_space_hover(ir, AddressSpace(number.parse().ok()?));
    }
    let ty = type_around(item, &line, token)?;
    Some(Hover {
        signature: abbreviate(&ty.to_string(), LONGEST_TEXT),
        facts: layout_facts(ir, &ty),
        ..Hover::default()
    })
}

fn opcode_hover(ir: Ir, id: ItemId, word: Span, opcode: Opcode) -> Hover {
    let item = &ir.module[id];
    let instruction = instruction_at(item, word.start);
    let mut hover = ir_opcode_hover(opcode, word);
    if opcode == Opcode::GetElementPtr
        && ir.target().is_ok()
        && let Some(pointer) = value_made_by(item, instruction, word)
        && let Some(selects) = selects(ir, id, &pointer)
    {
        hover.facts.insert(0, format!("Selects: {selects}."));
    }
    if let Some(instruction) = instruction {
        hover.spirv = became(ir, id, instruction.span);
    }
    hover
}

fn instruction_at(item: &Item, within: u32) -> Option<&Instruction> {
    let function = item.function()?;
    Some(&function.instructions()[function.instruction_at(within)?])
}

/// The constant expression that starts with `opcode`, or else the instruction's result.
fn value_made_by(item: &Item, instruction: Option<&Instruction>, opcode: Span) -> Option<Operand> {
    let roots = match instruction {
        Some(instruction) => &instruction.operation.operands[..],
        None => item.global()?.initializer.as_slice(),
    };
    let mut expression = None;
    for root in roots {
        root.walk(&mut |operand| {
            if expression.is_none() && operand.span.start == opcode.start {
                expression = Some(operand.clone());
            }
        });
    }
    expression.or_else(|| Some(Operand::of_local(instruction?.result?)))
}

/// The `1` of an `addrspace(1)` that has the token in it.
fn address_space_around<'a>(item: &'a Item, line: &[Token], token: Token) -> Option<&'a str> {
    for tokens in line.windows(4) {
        if let [keyword, _, number, close] = tokens
            && &item.text[keyword.span] == "addrspace"
            && Span::new(keyword.span.start, close.span.end).covers(token.span)
        {
            return Some(&item.text[number.span]);
        }
    }
    None
}

fn address_space_hover(ir: Ir, space: AddressSpace) -> Option<Hover> {
    let mut facts = Vec::new();
    match ir.target().ok()?.storage_class(space) {
        Some(class) => {
            facts.push(format!("The storage class {class}."));
            facts.extend(storage_class_sentence(class).map(str::to_owned));
        }
        None => facts.push("The backend has no storage class for it.".to_owned()),
    }
    Some(Hover { signature: format!("addrspace({})", space.0), facts, ..Hover::default() })
}

/// The innermost vector, array, struct or target type that has the token in it, or else the type
/// that the token is.
fn type_around(item: &Item, line: &[Token], token: Token) -> Option<Type> {
    let end_of_line = line.last()?.span.end;
    let starts = line.iter().rev().map(|each| each.span.start);
    let mut scalar = None;
    for start in starts.filter(|&start| start <= token.span.start).take(LONGEST_TYPE) {
        let rest = &item.text[Span::new(start, end_of_line)];
        let Some((ty, length)) = Type::parse_prefix(rest) else { continue };
        let has_token = start + length >= token.span.end;
        if !has_token || matches!(ty, Type::Function(_) | Type::Named(_)) {
            continue;
        }
        if ty.member(0).is_some() || matches!(ty, Type::Target(_)) {
            return Some(ty);
        }
        scalar.get_or_insert(ty);
    }
    scalar
}
