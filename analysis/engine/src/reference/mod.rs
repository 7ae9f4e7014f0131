//! What there is to say of opcodes, passes, intrinsics and builtins. The sentences are in the
//! tables beside this file.

use spirv_lens_llvm::Builtin;

/// A function that the backend knows by its name.
#[derive(Clone, Copy)]
pub(crate) struct Callable {
    /// Of an intrinsic, without the suffixes for its types.
    pub name: &'static str,
    /// One form of it. `None` for what only the backend's own passes call.
    pub declaration: Option<&'static str>,
    pub sentence: &'static str,
}

/// For a SPIR-V opcode with its `Op`, or for a keyword of IR.
pub(crate) fn opcode_sentence(name: &str) -> Option<&'static str> {
    look_up(include_str!("opcodes.tsv"), name)
}

/// By the name that `-print-after` takes.
pub(crate) fn pass_sentence(name: &str) -> Option<&'static str> {
    look_up(include_str!("passes.tsv"), name)
}

pub(crate) fn storage_class_sentence(name: &str) -> Option<&'static str> {
    look_up(include_str!("storage_classes.tsv"), name)
}

pub(crate) fn callables() -> impl Iterator<Item = Callable> {
    let named = rows(include_str!("callables.tsv")).filter(|(name, _)| !name.is_empty());
    named.map(|(name, rest)| match rest.split_once('\t') {
        Some((sentence, text)) => Callable { name, declaration: Some(text), sentence },
        None => Callable { name, declaration: None, sentence: rest },
    })
}

/// The one that `symbol` is a form of: `llvm.fabs` for `llvm.fabs.f32`, `sin` for `_Z3sinf`.
pub(crate) fn callable(symbol: &str) -> Option<Callable> {
    let builtin = Builtin::decode(symbol);
    let demangled = builtin.as_ref().map(|builtin| builtin.name.as_str());
    callables()
        .filter(|known| demangled == Some(known.name) || is_overload(symbol, known.name))
        .max_by_key(|known| known.name.len())
}

/// Whether `symbol` is `name`, alone or with suffixes for its types.
fn is_overload(symbol: &str, name: &str) -> bool {
    let Some(suffixes) = symbol.strip_prefix(name) else { return false };
    suffixes.is_empty() || suffixes.starts_with('.')
}

impl Callable {
    /// The name that its declaration has.
    pub fn symbol(&self) -> &'static str {
        let Some(declaration) = self.declaration else { return self.name };
        declaration.split(['@', '(']).find(|part| part.contains(self.name)).unwrap_or(self.name)
    }
}

/// The sentence of the row that lists `name`.
fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    let (_, sentence) = rows(table).find(|(names, _)| names.split(' ').any(|each| each == name))?;
    Some(sentence)
}

/// Each row's first column, and the rest.
fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().filter_map(|line| line.split_once('\t'))
}
