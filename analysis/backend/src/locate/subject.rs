//! Names a culprit in the user's terms, as a noun phrase such as "the call to `@scale`".

use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::{
    Detail, Global, Item, ItemKind, Module, Name, Opcode, Operand, Operation, Value,
};

use super::culprit::Culprit;
use crate::rewrite::{Part, Step};

const LONGEST_NAME: usize = 80;

pub(super) fn subject(culprit: &Culprit) -> String {
    let Some(step) = culprit.step else { return "this module".to_owned() };
    let whole = step_subject(&culprit.within.module, step, culprit.span);
    match &culprit.ty {
        Some(ty) => format!("the type {} in {whole}", quoted(&ty.to_string())),
        None => whole,
    }
}

/// In backticks, and cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", abbreviate(text, LONGEST_NAME))
}

/// `blamed` is a span of the module, and may single out one operand of the step.
fn step_subject(module: &Module, step: Step, blamed: Option<Span>) -> String {
    let item = &module[step.item];
    if let Some((function, instruction)) = step.instruction(module) {
        for operand in &instruction.operation.operands {
            if Some(module.absolute(step.item, operand.span)) == blamed {
                return constant_subject(item, operand);
            }
        }
        let result = instruction.result.map(|result| &function.local(result).name);
        return operation_subject(item, &instruction.operation, result);
    }
    let name = item_subject(item);
    if let Some(attachment) = step.attachment(module) {
        return format!("the `!{}` of {name}", attachment.name);
    }
    match (step.part, &item.kind) {
        (Part::Parameter(index), ItemKind::Function(function)) => {
            let parameter = function.local(function.parameters[index].local);
            format!("the parameter `%{}` of {name}", parameter.name)
        }
        (Part::DebugRecord(_), _) => format!("this debug record of {name}"),
        (Part::Operand(index), _) => format!("`{}` in {name}", item.references[index]),
        (Part::Constant(span), ItemKind::Global(global)) => match initializer_operand(global, span)
        {
            Some(operand) if matches!(operand.value, Value::Expression(_) | Value::Global(_)) => {
                format!("{} in the initializer of {name}", constant_subject(item, operand))
            }
            _ => format!("the initializer of {name}"),
        },
        _ => name,
    }
}

fn item_subject(item: &Item) -> String {
    match &item.symbol {
        Some(symbol) => quoted(&symbol.to_string()),
        None if item.kind == ItemKind::ModuleAssembly => "module-level assembly".to_owned(),
        None => "this line".to_owned(),
    }
}

/// The initializer, or the operand inside it, that is written at `span`.
fn initializer_operand(global: &Global, span: Span) -> Option<&Operand> {
    let mut found = None;
    global.initializer.as_ref()?.walk(&mut |operand| {
        if found.is_none() && operand.span == span {
            found = Some(operand);
        }
    });
    found
}

fn constant_subject(item: &Item, operand: &Operand) -> String {
    match &operand.value {
        Value::Expression(operation) if operation.opcode == Opcode::AddrSpaceCast => {
            operation_subject(item, operation, None)
        }
        Value::Expression(operation) => format!("the constant `{}`", operation.opcode.keyword()),
        _ => format!("the address of {}", operand_subject(item, operand)),
    }
}

fn operation_subject(item: &Item, operation: &Operation, result: Option<&Name>) -> String {
    if let Detail::Call(_) = operation.detail
        && let Some(callee) = operation.operands.first()
    {
        return match callee.value {
            Value::InlineAssembly => "this inline assembly".to_owned(),
            Value::Global(_) => format!("the call to {}", operand_subject(item, callee)),
            _ => format!("the call through {}", operand_subject(item, callee)),
        };
    }
    if operation.opcode == Opcode::AddrSpaceCast
        && let Some(source) = operation.operands.first()
        && let Some(from) = source.ty.address_space()
        && let Some(to) = operation.ty.address_space()
    {
        return format!("the cast of {} from {from} to {to}", operand_subject(item, source));
    }
    let mut words = operation.opcode.keyword().to_owned();
    // The `add` of `atomicrmw add`. It is quoted from the text, as it may be newer than we are.
    if let Detail::Memory(memory) = &operation.detail
        && let Some(span) = memory.operation
    {
        words = format!("{words} {}", &item.text[span]);
    }
    match result {
        Some(name) => format!("`{} = {words}`", abbreviate(&format!("%{name}"), LONGEST_NAME)),
        None => format!("this `{words}`"),
    }
}

fn operand_subject(item: &Item, operand: &Operand) -> String {
    match operand.value {
        Value::Expression(_) => "a constant expression".to_owned(),
        _ => quoted(&item.text[operand.span]),
    }
}
