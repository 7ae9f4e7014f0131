//! Names for the members of structs. IR has none, but debug info and clang's value names give them
//! away.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::view::{ItemView, Node};
use crate::{Function, ItemKind, Layout, Metadata, Module, Opcode, Operation, Selection, Type};

const MEMBER_TAG: &str = "DW_TAG_member";

/// The names of the members that debug info describes.
#[derive(Debug, Default)]
pub struct MemberNames(FxHashMap<Member, String>);

/// The names that one function's values give to members, by the struct and the index. They are
/// gathered when the first is asked for.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct ValueNames(OnceLock<FxHashMap<(Type, Option<u64>), String>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Member {
    /// As the source program calls it.
    structure: String,
    /// In bytes.
    offset: i64,
}

impl MemberNames {
    pub fn new(module: &Module) -> Self {
        let mut names = FxHashMap::default();
        for (id, item) in module.items() {
            // Few nodes are members, and a search is far cheaper than decoding each.
            if item.kind == ItemKind::Metadata(Metadata::DebugInfo)
                && item.text.contains(MEMBER_TAG)
                && let Some((member, name)) = described_member(module.view(id))
            {
                names.insert(member, name);
            }
        }
        Self(names)
    }

    /// As in `.lights[2].colour`. A member with no known name has its number.
    pub fn spell(&self, layout: Layout, function: Option<&Function>, path: &[Selection]) -> String {
        self.spell_with(layout, function, &ValueNames::default(), path)
    }

    /// The same, for many paths in one function. `in_values` serves for that function only.
    #[doc(hidden)]
    pub fn spell_with(
        &self,
        layout: Layout,
        function: Option<&Function>,
        in_values: &ValueNames,
        path: &[Selection],
    ) -> String {
        let mut text = String::new();
        for step in path {
            let Some(index) = step.index else {
                text += "[…]";
                continue;
            };
            if let Type::Struct(_) = layout.module.resolve(&step.container) {
                let name = self
                    .in_debug_info(layout, step)
                    .or_else(|| in_values.get(layout.module, function?, step));
                text.push('.');
                text += &name.unwrap_or_else(|| index.to_string());
            } else {
                text += &format!("[{}]", index.cast_signed());
            }
        }
        text
    }

    fn in_debug_info(&self, layout: Layout, step: &Selection) -> Option<String> {
        let Type::Named(name) = &step.container else { return None };
        // clang calls the type `struct.Light`, `struct.Light.3` or `class.space::Light`.
        let mut parts = name.as_text()?.rsplit(['.', ':']);
        let structure = parts.find(|part| part.parse::<u32>().is_err())?.to_owned();
        let offset = layout.start_of(&step.container, step.index?.cast_signed())?;
        self.0.get(&Member { structure, offset }).cloned()
    }
}

/// The member that the item describes, with its name.
fn described_member(view: ItemView) -> Option<(Member, String)> {
    let Node::Debug(node) = view.metadata()? else { return None };
    if node.keyword("tag")? != MEMBER_TAG {
        return None;
    }
    let structure = view.debug_node(node.field("scope")?)?.text("name")?.to_owned();
    let bits = match node.field("offset") {
        None => 0,
        Some(&Node::Integer(bits)) => i64::try_from(bits).ok()?,
        // It is computed at run time.
        Some(_) => return None,
    };
    Some((Member { structure, offset: bits / 8 }, node.text("name")?.to_owned()))
}

impl ValueNames {
    fn get(&self, module: &Module, function: &Function, step: &Selection) -> Option<String> {
        let names = self.0.get_or_init(|| in_value_names(module, function));
        names.get(&(step.container.clone(), step.index)).cloned()
    }
}

/// clang names the address of a member after it, and adds a number or `.i` to keep names apart.
fn in_value_names(module: &Module, function: &Function) -> FxHashMap<(Type, Option<u64>), String> {
    let mut names = FxHashMap::default();
    for instruction in function.instructions() {
        if let Some(result) = instruction.result
            && let Some(name) = function.local(result).name.as_text()
            && let Some(step) = last_step(module, &instruction.operation)
        {
            let stem = name.split('.').next().unwrap_or(name);
            let stem = stem.trim_end_matches(|last: char| last.is_ascii_digit());
            if !stem.is_empty() {
                names.entry((step.container, step.index)).or_insert_with(|| stem.to_owned());
            }
        }
    }
    names
}

/// What the last index of a `getelementptr` selects.
fn last_step(module: &Module, gep: &Operation) -> Option<Selection> {
    if gep.opcode != Opcode::GetElementPtr {
        return None;
    }
    module.path_of(gep.element_type()?, gep.operands.get(2..)?)?.pop()
}
