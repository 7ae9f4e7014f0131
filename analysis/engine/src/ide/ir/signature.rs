//! The signature of the function whose arguments are being typed.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Item, Module, Name, TokenKind};

use super::facts::function_facts;
use super::tokens::{closes_bracket, line_tokens, opens_bracket};
use crate::check::Ir;
use crate::ide::answers::Signature;
use crate::reference::callable;

/// A call whose bracket is still open at the cursor.
struct OpenCall {
    callee: Span,
    commas: usize,
}

pub fn signature(ir: Ir, offset: u32) -> Option<Signature> {
    let module = ir.module;
    let id = ir.item_around(offset)?;
    let item = &module[id];
    if !item.is_definition() {
        return None;
    }
    let call = innermost_call(item, offset - module.start(id))?;
    let name = Name::parse(&item.text[call.callee][1..]);
    if let Some(declared) = module.find_global(&name) {
        return signature_of(module, &name, &module[declared], call.commas);
    }
    // The module has yet to declare it, but it may be a builtin or an intrinsic.
    let known = Module::parse(callable(name.as_text()?)?.declaration?);
    let (_, declared) = known.items().next()?;
    signature_of(module, &name, declared, call.commas)
}

fn innermost_call(item: &Item, within: u32) -> Option<OpenCall> {
    // One for each open bracket, with `None` where it is not that of a call.
    let mut open: Vec<Option<OpenCall>> = Vec::new();
    let mut callee = None;
    for token in line_tokens(item, within).take_while(|token| token.span.end <= within) {
        if opens_bracket(token) {
            open.push(callee.map(|callee| OpenCall { callee, commas: 0 }));
        } else if closes_bracket(token) {
            open.pop();
        } else if token.kind == TokenKind::Comma
            && let Some(Some(call)) = open.last_mut()
        {
            call.commas += 1;
        }
        let may_be_called = token.kind == TokenKind::Global && token.span != item.head();
        callee = may_be_called.then_some(token.span);
    }
    open.into_iter().flatten().next_back()
}

fn signature_of(module: &Module, name: &Name, declared: &Item, commas: usize) -> Option<Signature> {
    let function = declared.function()?;
    let mut written: Vec<&str> =
        function.parameters.iter().map(|parameter| &declared.text[parameter.span]).collect();
    let mut active = commas;
    if function.variadic {
        written.push("...");
        active = active.min(function.parameters.len());
    }

    let mut text = format!("{} {}(", function.result, declared.symbol.as_ref()?);
    let mut parameters = Vec::new();
    for parameter in written {
        if !parameters.is_empty() {
            text += ", ";
        }
        parameters.push(Span::from(text.len()..text.len() + parameter.len()));
        text += parameter;
    }
    text += ")";

    let active = (active < parameters.len()).then_some(active);
    let facts = function_facts(module, name, function);
    let sentence = if facts.is_empty() { None } else { Some(facts.join(" ")) };
    Some(Signature { text, parameters, active, sentence })
}
