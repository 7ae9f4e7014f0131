//! Gives each instruction of a slice a debug location that identifies it.
//!
//! The compile unit has `emissionKind: NoDebug`, so the backend carries the locations along and
//! generates the same code. The file's own debug info is taken out of the copy first.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Attachment, Body, Function, Item, ItemId, ItemKind, Metadata, Module, Name, Namespace,
};

use super::{Rewritten, delete_bystanders, delete_from_list, rewrite, stub};

/// Attachments that must be debug-info nodes.
const DEBUG_ATTACHMENTS: [&str; 3] = ["dbg", "DIAssignID", "heapallocsite"];

/// Some functions of a module and what they need. Other functions that they name are stubs.
pub(crate) struct Tagged {
    pub text: String,
    /// The function and the instruction behind each tag. Tags count from 1.
    tags: Vec<(ItemId, usize)>,
}

impl Tagged {
    /// `keeps_lines` is for a compiler that shows the tags only in its output.
    pub fn new(module: &Module, functions: &[ItemId], keeps_lines: bool) -> Self {
        let emission = if keeps_lines { "LineTablesOnly" } else { "NoDebug" };
        let taken = |number: u32| module.find(Namespace::Metadata, &Name::Number(number)).is_some();
        let mut free = (module.items().len() as u32..).filter(|&number| !taken(number));
        let mut next_node = || free.next().expect("a file has fewer nodes than there are numbers");
        let [unit, file, flag, signature] = [(); 4].map(|()| next_node());
        let mut nodes = format!(
            "!llvm.dbg.cu = !{{!{unit}}}\n!llvm.module.flags = !{{!{flag}}}\n\
             !{unit} = distinct !DICompileUnit(language: DW_LANG_C99, file: !{file}, emissionKind: {emission})\n\
             !{file} = !DIFile(filename: \"tags\", directory: \"\")\n\
             !{flag} = !{{i32 2, !\"Debug Info Version\", i32 3}}\n\
             !{signature} = !DISubroutineType(types: !{{}})\n"
        );
        let selected: FxHashSet<ItemId> = functions.iter().copied().collect();

        let mut tags = Vec::new();
        let rewritten =
            rewrite(module, functions.iter().copied().chain(named_metadata(module)), |id| {
                let item = &module[id];
                match &item.kind {
                    ItemKind::Function(function) => {
                        let mut edits: Vec<Edit> =
                            delete_debug_attachments(&function.attachments).collect();
                        match &function.body {
                            Some(body) if selected.contains(&id) => {
                                let scope = next_node();
                                let fields = format!(
                                    "unit: !{unit}, type: !{signature}, spFlags: DISPFlagDefinition"
                                );
                                writeln!(nodes, "!{scope} = distinct !DISubprogram({fields})")
                                    .expect("a string takes any text");
                                edits.extend(tag_body(function, body, scope, tags.len()));
                                tags.extend((0..body.instructions.len()).map(|index| (id, index)));
                            }
                            body => edits.extend(body.as_ref().map(stub)),
                        }
                        edits
                    }
                    ItemKind::Global(global) => {
                        delete_debug_attachments(&global.attachments).collect()
                    }
                    // Loop metadata, for one, refers to the file's own locations.
                    ItemKind::Metadata(Metadata::DebugInfo) => {
                        vec![Edit::replace(Span::new(item.head().end, item.span.end), " = !{}")]
                    }
                    ItemKind::NamedMetadata => trim_named_metadata(module, item, &selected, true),
                    _ => Vec::new(),
                }
            });
        Self { text: rewritten.text + &nodes, tags }
    }

    /// The function and the index of the instruction that has `tag` for its line.
    pub fn instruction(&self, tag: u32) -> Option<(ItemId, usize)> {
        self.tags.get((tag as usize).checked_sub(1)?).copied()
    }
}

/// The functions as they are, and what they need. Other functions that they name are stubs.
pub(crate) fn slice(module: &Module, functions: &[ItemId]) -> Rewritten {
    let selected: FxHashSet<ItemId> = functions.iter().copied().collect();
    let units = module.find(Namespace::Metadata, &Name::text("llvm.dbg.cu"));
    rewrite(module, functions.iter().copied().chain(named_metadata(module)).chain(units), |id| {
        match &module[id].kind {
            ItemKind::Function(function) if !selected.contains(&id) => {
                function.body.iter().map(stub).collect()
            }
            ItemKind::NamedMetadata if Some(id) != units => {
                trim_named_metadata(module, &module[id], &selected, false)
            }
            _ => Vec::new(),
        }
    })
}

/// All but the list of compile units.
fn named_metadata(module: &Module) -> impl Iterator<Item = ItemId> {
    let is_wanted = |item: &Item| {
        item.kind == ItemKind::NamedMetadata
            && item.name().and_then(Name::as_text) != Some("llvm.dbg.cu")
    };
    module.items().filter(move |(_, item)| is_wanted(item)).map(|(id, _)| id)
}

fn tag_body(function: &Function, body: &Body, scope: u32, tags_before: usize) -> Vec<Edit> {
    let mut edits = vec![Edit::insert(body.span.start, format!(" !dbg !{scope} "))];
    edits.extend(delete_bystanders(body));
    for (index, instruction) in function.instructions().iter().enumerate() {
        if instruction.operation.calls("llvm.dbg.") {
            edits.push(Edit::delete(instruction.full_span()));
        } else {
            let tag =
                format!(", !dbg !DILocation(line: {}, scope: !{scope})", tags_before + index + 1);
            edits.push(Edit::insert(instruction.span.end, tag));
            edits.extend(delete_debug_attachments(&instruction.attachments));
        }
    }
    edits
}

fn delete_debug_attachments(attachments: &[Attachment]) -> impl Iterator<Item = Edit> {
    let is_debug = |attachment: &&Attachment| DEBUG_ATTACHMENTS.contains(&attachment.name.as_str());
    attachments.iter().filter(is_debug).map(|attachment| Edit::delete(attachment.removal_span()))
}

/// Drops the entries about other functions, which would pull them all in, and perhaps the version
/// of the debug info.
fn trim_named_metadata(
    module: &Module,
    item: &Item,
    selected: &FxHashSet<ItemId>,
    drops_version: bool,
) -> Vec<Edit> {
    let is_kept = |index: usize| {
        let Some(node) = module.definition_of(&item.references[index]).map(|id| &module[id]) else {
            return true;
        };
        let mut named =
            node.references.iter().filter_map(|reference| module.definition_of(reference));
        let version = Metadata::Text("Debug Info Version".into());
        !matches!(&node.kind, ItemKind::Metadata(Metadata::Tuple(fields)) if drops_version && fields.contains(&version))
            && named.all(|id| !module[id].is_definition() || selected.contains(&id))
    };
    let operands: Vec<Span> = item.references.iter().map(|reference| reference.span).collect();
    delete_from_list(&operands, is_kept)
}

#[cfg(test)]
mod tests {
    use spirv_lens_base::TargetChoice;

    use super::*;
    use crate::{Backend, Program, Runner};

    #[test]
    fn tagging_leaves_the_code_unchanged() {
        let compiler = Program::Llc.find(None).expect("scripts/test installs it");
        let paths =
            glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/*.ok.ll")).unwrap();
        let mut compared = 0;
        for text in paths.map(|path| std::fs::read_to_string(path.unwrap()).unwrap()) {
            let module = Module::parse(&text);
            let triple = module.triple().map(|(_, triple)| triple.parse().unwrap());
            let target = TargetChoice { triple, ..TargetChoice::default() }.with_defaults();
            let backend = Backend {
                compiler: compiler.clone(),
                validator: None,
                target,
                runner: Runner::default(),
            };
            let functions: Vec<ItemId> = module.definitions().map(|(id, _)| id).collect();
            if let Ok(plain) = backend.build(&slice(&module, &functions).text).unwrap() {
                assert!(
                    backend.build(&Tagged::new(&module, &functions, false).text).unwrap()
                        == Ok(plain),
                    "{text}"
                );
                compared += 1;
            }
        }
        assert!(compared > 30);
    }
}
