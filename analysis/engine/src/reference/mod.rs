//! What there is to say of opcodes, passes, intrinsics and builtins. The sentences are in the
//! tables beside this file.

mod opcodes;

pub(crate) use self::opcodes::{
    describe_needs, ir_opcode_hover, opcode_hover, opcode_sentence, signature,
};

/// A function that the backend knows by its name.
#[derive(Clone, Copy)]
pub(crate) struct Callable {
    /// Of an intrinsic, without the suffixes for its types.
    pub name: &'static str,
    /// One form of it. `None` for what only the backend's own passes call.
    pub declaration: Option<&'static str>,
    pub sentence: &'static str,
}

fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().filter_map(|line| line.split_once('\t'))
}

/// The sentence of the row that lists `name`.
fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    rows(table)
        .find(|(names, _)| names.split(' ').any(|known| known == name))
        .map(|(_, sentence)| sentence)
}

/// By the name that `-print-after` takes.
pub(crate) fn pass_sentence(name: &str) -> Option<&'static str> {
    look_up(include_str!("passes.tsv"), name)
}

pub(crate) fn storage_class_sentence(name: &str) -> Option<&'static str> {
    look_up(include_str!("storage_classes.tsv"), name)
}

pub(crate) fn callables() -> impl Iterator<Item = Callable> {
    rows(include_str!("callables.tsv")).filter_map(|(name, rest)| {
        let (sentence, declaration) = rest
            .split_once('\t')
            .map_or((rest, None), |(sentence, declaration)| (sentence, Some(declaration)));
        (!name.is_empty()).then_some(Callable { name, declaration, sentence })
    })
}

/// The one that `symbol` is a form of.
pub(crate) fn callable(symbol: &str) -> Option<Callable> {
    let builtin = spirv_lens_llvm::Builtin::decode(symbol);
    let is_form = |known: &Callable| {
        symbol.strip_prefix(known.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            || builtin.as_ref().is_some_and(|builtin| builtin.name == known.name)
    };
    callables().filter(is_form).max_by_key(|known| known.name.len())
}

impl Callable {
    /// The name that its declaration has.
    pub fn symbol(&self) -> &'static str {
        self.declaration
            .and_then(|text| text.split(['@', '(']).find(|part| part.contains(self.name)))
            .unwrap_or(self.name)
    }
}
