//! The edits that give something another name.

use rustc_hash::FxHashMap;
use spirv_lens_base::Edit;
use spirv_lens_llvm::{
    Definition, Function, ItemId, Local, Module, Name, Namespace, Symbol, TokenKind, tokenize,
};

use super::names::{Named, name_at};
use super::occurrences::{symbol_occurrences, written_locals};
use crate::check::Ir;
use crate::ide::answers::RenameError;

const NO_NUMBER: RenameError =
    RenameError::Unfit("a number comes from the order of the text; choose a name");
const ONLY_NUMBER: RenameError = RenameError::Unfit("this can only have a number");

pub fn rename(ir: Ir, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
    let (named, _) = name_at(ir, offset).ok_or(RenameError::NoName)?;
    let mut edits = match named {
        Named::Symbol(symbol) => {
            rename_symbol(ir.module, symbol, parse_name(name, symbol.namespace.sigil())?)?
        }
        Named::Local(id, function, local) => {
            rename_local(ir.module, id, function, function.local(local), parse_name(name, '%')?)?
        }
    };
    edits.sort_by_key(|edit| edit.span);
    let line_break = ir.document().text().line_break();
    for edit in &mut edits {
        edit.text = edit.text.replace('\n', line_break);
    }
    Ok(edits)
}

/// What has a space or another such character in it gets quotes.
fn parse_name(written: &str, sigil: char) -> Result<Name, RenameError> {
    let written = written.trim().trim_start_matches(sigil);
    if matches!(written, "" | "\"\"") {
        return Err(RenameError::Unfit("a name cannot be empty"));
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    if sigil == '!' && !written.bytes().all(is_plain) {
        return Err(RenameError::Unfit("the name of metadata cannot have quotes"));
    }
    if written.starts_with('"') && !is_one_string(written) {
        return Ok(Name::text(written));
    }
    Ok(Name::parse(written))
}

fn is_one_string(text: &str) -> bool {
    let Some(first) = tokenize(text).next() else { return false };
    first.kind == TokenKind::String && first.span.len() as usize == text.len()
}

fn is_number(name: &Name) -> bool {
    name.as_text().is_none()
}

fn rename_symbol(module: &Module, old: &Symbol, name: Name) -> Result<Vec<Edit>, RenameError> {
    let new = Symbol { name, ..old.clone() };
    if new.is_same_name(old) {
        return Ok(Vec::new());
    }
    if module.definition_of(&new).is_some() {
        return Err(RenameError::Taken(new.to_string()));
    }
    let was_number = is_number(&old.name);
    let becomes_number = is_number(&new.name);
    match old.namespace {
        Namespace::Attributes | Namespace::Metadata if was_number && !becomes_number => {
            return Err(ONLY_NUMBER);
        }
        Namespace::Metadata if !was_number && becomes_number => return Err(NO_NUMBER),
        Namespace::Global | Namespace::Comdat if becomes_number => return Err(NO_NUMBER),
        _ => {}
    }

    let mut edits = Vec::new();
    for occurrence in symbol_occurrences(module, old) {
        edits.push(Edit::replace(occurrence.span, new.to_string()));
    }
    match old.namespace {
        Namespace::Global => edits.extend(write_out_comdat(module, &old.name, &old.name)),
        Namespace::Comdat => edits.extend(write_out_comdat(module, &old.name, &new.name)),
        _ => {}
    }
    Ok(edits)
}

/// A bare `comdat` on `@global` means `$global`. Once the two names differ, it has to be written
/// out.
fn write_out_comdat(module: &Module, global: &Name, comdat: &Name) -> Option<Edit> {
    let id = module.find_global(global)?;
    let text = &module[id].text;
    let word = tokenize(text)
        .find(|token| token.kind == TokenKind::Word && &text[token.span] == "comdat")?;
    let is_written_out = text[word.span.end as usize..].trim_start().starts_with('(');
    if is_written_out {
        return None;
    }
    Some(Edit::insert(module.absolute(id, word.span).end, format!("(${comdat})")))
}

fn rename_local(
    module: &Module,
    id: ItemId,
    function: &Function,
    old: &Local,
    name: Name,
) -> Result<Vec<Edit>, RenameError> {
    if old.name == name {
        return Ok(Vec::new());
    }
    if function.locals.iter().any(|other| other.name == name) {
        return Err(RenameError::Taken(format!("%{name}")));
    }
    if is_number(&name) {
        return Err(NO_NUMBER);
    }
    let mut new_names = renumbered_without(function, old);
    new_names.insert(old.name.clone(), name);

    let mut edits = Vec::new();
    // Two kinds of definition are not written as `%name`: labels, and numbers that are implied.
    for local in &function.locals {
        let is_implied = local.span.is_empty();
        let is_label = matches!(local.definition, Definition::Block(_));
        let needs_edit = if is_implied { local.name == old.name } else { is_label };
        if needs_edit && let Some(new) = new_names.get(&local.name) {
            let edit = local.renamed(new);
            let span = module.absolute(id, edit.span);
            edits.push(Edit { span, ..edit });
        }
    }
    for (written, span) in written_locals(module, id) {
        if let Some(new) = new_names.get(&written) {
            edits.push(Edit::replace(span, format!("%{new}")));
        }
    }
    Ok(edits)
}

/// The new numbers of the other locals once `freed` has a name. An implied number follows the one
/// before it, so all the later ones close up: without `%1`, `%2` and `%3` become `%1` and `%2`.
fn renumbered_without(function: &Function, freed: &Local) -> FxHashMap<Name, Name> {
    let mut new_names = FxHashMap::default();
    if freed.definition == Definition::Missing {
        return new_names;
    }
    let Name::Number(freed) = freed.name else { return new_names };

    let mut numbers = Vec::new();
    for local in &function.locals {
        if let Name::Number(number) = local.name
            && local.definition != Definition::Missing
        {
            numbers.push(number);
        }
    }
    numbers.sort_unstable();

    let first_free = match numbers.iter().rfind(|&&number| number < freed) {
        Some(previous) => previous + 1,
        None => 0,
    };
    let later = numbers.into_iter().filter(|&number| number > freed);
    for (old, new) in later.zip(first_free..) {
        if old != new {
            new_names.insert(Name::Number(old), Name::Number(new));
        }
    }
    new_names
}
