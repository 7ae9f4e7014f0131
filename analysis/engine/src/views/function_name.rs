//! Finds the symbol of the function that the user calls by its C++ name.

use spirv_lens_llvm::{demangled, demangled_with_parameters};
use spirv_lens_spirv::Op;

use crate::check::{File, View};

#[derive(Debug, thiserror::Error)]
#[error("several functions are called `{name}`; choose one of `{}`", choices.join("`, `"))]
pub struct AmbiguousName {
    name: String,
    choices: Vec<String>,
}

/// Ever less of a C++ name: `a::f<int>(int)`, then `a::f<int>`, `a::f` and `f`.
const FORMS: [fn(&str) -> Option<String>; 4] =
    [demangled_with_parameters, demangled, without_arguments, without_scopes];

/// `name` itself if it is a symbol, or if no function has such a C++ name.
pub(crate) fn symbol_of(file: &File, name: &str) -> Result<String, AmbiguousName> {
    let symbols = function_symbols(file);
    if symbols.iter().any(|symbol| symbol == name) {
        return Ok(name.to_owned());
    }
    let wanted = name.replace(' ', "");
    for form in FORMS {
        let is_it = |symbol: &&String| form(symbol).is_some_and(|it| it.replace(' ', "") == wanted);
        let matching: Vec<&String> = symbols.iter().filter(is_it).collect();
        match matching[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            _ => return Err(AmbiguousName { name: name.to_owned(), choices: choices(&matching) }),
        }
    }
    Ok(name.to_owned())
}

/// Their signatures, or else their symbols if the signatures do not tell them apart.
fn choices(symbols: &[&String]) -> Vec<String> {
    let mut signatures: Vec<String> =
        symbols.iter().filter_map(|symbol| demangled_with_parameters(symbol)).collect();
    signatures.sort();
    signatures.dedup();
    if signatures.len() == symbols.len() {
        return signatures;
    }
    symbols.iter().map(|symbol| symbol.to_string()).collect()
}

fn without_arguments(symbol: &str) -> Option<String> {
    let mut depth = 0;
    let mut name = String::new();
    for character in demangled(symbol)?.chars() {
        match character {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => name.push(character),
            _ => {}
        }
    }
    Some(name)
}

fn without_scopes(symbol: &str) -> Option<String> {
    Some(without_arguments(symbol)?.rsplit("::").next()?.to_owned())
}

fn function_symbols(file: &File) -> Vec<String> {
    let mut symbols = Vec::new();
    for part in file.parts() {
        match part.view() {
            View::Ir(ir) => {
                let names = ir.module.definitions().filter_map(|(id, _)| ir.module[id].name());
                symbols.extend(names.map(|name| name.bare()));
            }
            View::Asm(asm) => {
                for instruction in asm.module.header() {
                    let is_function = instruction.input(0).is_some_and(|it| it.is(Op::Function));
                    if instruction.is(Op::EntryPoint) {
                        symbols.extend(instruction.string(2).map(str::to_owned));
                    } else if instruction.is(Op::Name) && is_function {
                        symbols.extend(instruction.string(1).map(str::to_owned));
                    }
                }
            }
        }
    }
    symbols.sort();
    symbols.dedup();
    symbols
}
