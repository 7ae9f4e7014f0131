//! Names for the members of structs. IR has none, but debug info and clang's value names give them
//! away.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::name::unquote;
use crate::{
    Function, Item, ItemKind, Layout, Metadata, Module, Name, Opcode, Selection, TokenKind, Type,
    tokenize,
};

/// The members that debug info describes, by their struct's name and their offset in bytes.
#[derive(Debug, Default)]
pub struct MemberNames(FxHashMap<(String, i64), String>);

impl MemberNames {
    pub fn new(module: &Module) -> Self {
        let member = |item: &Item| {
            field(item, "tag:").filter(|&tag| tag == "DW_TAG_member")?;
            let scope = Name::parse(field(item, "scope:")?.strip_prefix('!')?);
            let structure =
                quoted_field(&module[module.find(crate::Namespace::Metadata, &scope)?], "name:")?;
            let bits: i64 = field(item, "offset:").map_or(Some(0), |bits| bits.parse().ok())?;
            Some(((structure, bits / 8), quoted_field(item, "name:")?))
        };
        let nodes =
            module.items().filter(|(_, item)| item.kind == ItemKind::Metadata(Metadata::DebugInfo));
        Self(
            nodes
                .filter(|(_, item)| item.text.contains("DW_TAG_member"))
                .filter_map(|(_, item)| member(item))
                .collect(),
        )
    }

    /// As in `.lights[2].colour`. A member with no known name has its number.
    pub fn spell(&self, layout: Layout, function: Option<&Function>, path: &[Selection]) -> String {
        let mut text = String::new();
        for step in path {
            let written = match (layout.module.resolve(&step.container), step.index) {
                (Type::Struct(_), Some(index)) => {
                    let name = self
                        .in_debug_info(layout, step)
                        .or_else(|| in_value_names(layout.module, function?, step));
                    write!(text, ".{}", name.unwrap_or_else(|| index.to_string()))
                }
                (_, Some(index)) => write!(text, "[{}]", index.cast_signed()),
                (_, None) => write!(text, "[…]"),
            };
            written.expect("writing to a string cannot fail");
        }
        text
    }

    fn in_debug_info(&self, layout: Layout, step: &Selection) -> Option<String> {
        let Type::Named(name) = &step.container else { return None };
        // clang calls the type `struct.Light` or `class.space::Light`.
        let structure =
            name.as_text()?.rsplit(['.', ':']).find(|part| part.parse::<u32>().is_err())?;
        self.0
            .get(&(
                structure.to_owned(),
                layout.start_of(&step.container, step.index?.cast_signed())?,
            ))
            .cloned()
    }
}

/// clang names the address of a member after it, and adds a number or `.i` to keep names apart.
fn in_value_names(module: &Module, function: &Function, step: &Selection) -> Option<String> {
    let mut geps = function
        .instructions()
        .iter()
        .filter(|each| each.operation.opcode == Opcode::GetElementPtr);
    geps.find_map(|gep| {
        let name = function.local(gep.result?).name.as_text()?;
        let path =
            module.path_of(gep.operation.element_type()?, gep.operation.operands.get(2..)?)?;
        let name = name.split('.').next()?.trim_end_matches(|last: char| last.is_ascii_digit());
        (path.last() == Some(step) && !name.is_empty()).then(|| name.to_owned())
    })
}

/// The token after `label` in a debug-info node.
fn field<'a>(item: &'a Item, label: &str) -> Option<&'a str> {
    let mut tokens = tokenize(&item.text);
    tokens.find(|token| token.kind == TokenKind::Label && item.text[token.span] == *label)?;
    Some(&item.text[tokens.next()?.span])
}

fn quoted_field(item: &Item, label: &str) -> Option<String> {
    field(item, label)
        .filter(|text| text.len() > 1 && text.starts_with('"') && text.ends_with('"'))
        .map(|text| unquote(text).into())
}
