//! The edits that give something another name.

use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Definition, Function, Item, ItemId, ItemKind, Local, Module, Name, Namespace, Symbol,
    TokenKind, tokenize,
};

use super::names::{Named, name_at};
use super::occurrences::{symbol_occurrences, written_locals};
use crate::check::Ir;
use crate::ide::answers::RenameError;

const NO_NUMBER: RenameError =
    RenameError::Unfit("a number comes from the order of the text; choose a name");
const ONLY_NUMBER: RenameError = RenameError::Unfit("this can only have a number");
const RESERVED: RenameError =
    RenameError::Unfit("a name that starts with `llvm.` has a meaning of its own");
const IN_DIRECTIVE: RenameError = RenameError::Unfit(
    "a summary entry or a `uselistorder` depends on this name; delete that first",
);
const AMBIGUOUS: RenameError = RenameError::Unfit(
    "a type and a value share a name in a function with a syntax error; mend that first",
);

/// LLVM refuses a longer name for a value or a block.
const LONGEST_LOCAL: usize = 1024;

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
    let has_stray_quote = written.starts_with('"') && !is_one_string(written);
    let name = if has_stray_quote { Name::text(written) } else { Name::parse(written) };
    let Some(text) = name.as_text() else { return Ok(name) };
    if text.contains('\0') {
        return Err(RenameError::Unfit("a name cannot have a null character"));
    }
    if sigil == '!' && text.starts_with(|first: char| first.is_ascii_digit()) {
        return Err(RenameError::Unfit("the name of metadata cannot start with a digit"));
    }
    Ok(name)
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
    // A name that is only used counts too: its uses would come to mean this one.
    if !symbol_occurrences(module, &new).is_empty() {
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
        Namespace::Global | Namespace::Metadata if is_reserved(old) || is_reserved(&new) => {
            return Err(RESERVED);
        }
        Namespace::Global if is_in_summary(module, &old.name) => return Err(IN_DIRECTIVE),
        _ => {}
    }

    let mut edits = Vec::new();
    for (id, item) in module.items() {
        for span in spellings(item, old)? {
            edits.push(Edit::replace(module.absolute(id, span), new.to_string()));
        }
        // A bare `comdat` on `@k` means `$k`. Once either is renamed, it has to be written out.
        if item.name() == Some(&old.name)
            && let Some(word) = item.implied_comdat()
        {
            let comdat = match old.namespace {
                Namespace::Global => &old.name,
                Namespace::Comdat => &new.name,
                _ => continue,
            };
            edits.push(Edit::insert(module.absolute(id, word).end, format!("(${comdat})")));
        }
    }
    Ok(edits)
}

fn is_reserved(symbol: &Symbol) -> bool {
    symbol.name.as_text().is_some_and(|name| name.starts_with("llvm."))
}

/// Where the item spells `symbol`, also in text that the parser has passed over.
fn spellings(item: &Item, symbol: &Symbol) -> Result<Vec<Span>, RenameError> {
    let known = item.symbol.iter().chain(&item.references).filter(|each| each.is_same_name(symbol));
    let mut spans: Vec<Span> =
        known.map(|each| each.span).filter(|span| !span.is_empty()).collect();
    if !has_unread_text(item) {
        return Ok(spans);
    }

    // With a type and a value of one name, only the parser can tell which a `%name` is.
    let locals = item.function().map_or(&[][..], |function| &function.locals);
    if symbol.namespace == Namespace::Type && locals.iter().any(|local| local.name == symbol.name) {
        return if item.errors.is_empty() { Ok(spans) } else { Err(AMBIGUOUS) };
    }
    spans.extend(tokens_naming(item, symbol));
    spans.sort();
    spans.dedup();
    Ok(spans)
}

fn has_unread_text(item: &Item) -> bool {
    let body = item.function().and_then(|function| function.body.as_ref());
    item.kind == ItemKind::Directive
        || !item.errors.is_empty()
        || body.is_some_and(|body| !body.directives.is_empty())
}

fn tokens_naming(item: &Item, symbol: &Symbol) -> Vec<Span> {
    use TokenKind::{AttributeGroup, Comdat, Global, Local, MetadataId};
    let mut spans = Vec::new();
    for token in tokenize(&item.text) {
        if matches!(token.kind, Global | Local | Comdat | MetadataId | AttributeGroup)
            && let Some(written) = item.text[token.span].strip_prefix(symbol.namespace.sigil())
            && Name::parse(written) == symbol.name
        {
            spans.push(token.span);
        }
    }
    spans
}

fn directives(module: &Module) -> impl Iterator<Item = &Item> {
    module.items().map(|(_, item)| &**item).filter(|item| item.kind == ItemKind::Directive)
}

/// A summary entry has the name as a string, and others refer to it by a hash of that.
fn is_in_summary(module: &Module, global: &Name) -> bool {
    directives(module).any(|item| {
        let mut strings = tokenize(&item.text).filter(|token| token.kind == TokenKind::String);
        strings.any(|token| Name::parse(&item.text[token.span]) == *global)
    })
}

/// As `uselistorder_bb @function, %block` does.
fn directive_names_a_block_of(module: &Module, function: ItemId) -> bool {
    let Some(function) = &module[function].symbol else { return false };
    directives(module).any(|item| {
        let has_local = tokenize(&item.text).any(|token| token.kind == TokenKind::Local);
        has_local && !tokens_naming(item, function).is_empty()
    })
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
    if name.bare().len() > LONGEST_LOCAL {
        return Err(RenameError::Unfit("the name is too long for LLVM"));
    }
    let may_change_a_block = is_number(&old.name) || matches!(old.definition, Definition::Block(_));
    if may_change_a_block && directive_names_a_block_of(module, id) {
        return Err(IN_DIRECTIVE);
    }
    let mut new_names = renumbered_without(function, old);
    new_names.insert(old.name.clone(), name);
    let is_also_a_type = |name: &Name| module.find(Namespace::Type, name).is_some();
    if !module[id].errors.is_empty() && new_names.keys().any(is_also_a_type) {
        return Err(AMBIGUOUS);
    }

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
