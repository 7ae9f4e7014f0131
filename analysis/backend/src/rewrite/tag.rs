//! Gives each instruction of a slice a tag: a debug location whose line number identifies it.
//!
//! The compile unit has `emissionKind: NoDebug`, so the backend carries the locations along and
//! generates the same code. The file's own debug info is taken out of the copy.

use rustc_hash::FxHashSet;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Attachment, Body, Function, Item, ItemId, ItemKind, Metadata, Module, Name, Namespace,
};

use super::edits::{delete_metadata_operands, delete_records_and_directives, stub};
use super::rewritten::rewrite;
use super::slice::{names_another_function, operand_node, roots_without_debug_info};

/// Attachments that must be debug-info nodes.
const DEBUG_ATTACHMENTS: [&str; 3] = ["dbg", "DIAssignID", "heapallocsite"];
/// The module flag without which LLVM drops all debug info.
const VERSION_FLAG: &str = "Debug Info Version";

/// Some functions of a module and what they need. Other functions that they name are stubs.
pub(crate) struct Tagged {
    pub text: String,
    /// The function and the instruction behind each tag. Tags count from 1.
    tags: Vec<(ItemId, usize)>,
}

impl Tagged {
    /// For LLVM's backend, which shows the tags in its dumps and leaves them out of its output.
    pub fn for_dumps(module: &Module, functions: &[ItemId]) -> Self {
        Self::new(module, functions, "NoDebug")
    }

    /// For the translator, which has no dumps, and writes each tag as an `OpLine`.
    pub fn for_output(module: &Module, functions: &[ItemId]) -> Self {
        Self::new(module, functions, "LineTablesOnly")
    }

    fn new(module: &Module, functions: &[ItemId], emission_kind: &str) -> Self {
        let mut tagger = Tagger {
            module,
            selected: functions.iter().copied().collect(),
            debug_info: DebugInfo::new(module, emission_kind),
            tags: Vec::new(),
        };
        let roots = roots_without_debug_info(module, functions);
        let rewritten = rewrite(module, roots, |id| tagger.edits(id));
        Self { text: rewritten.text + &tagger.debug_info.text, tags: tagger.tags }
    }

    /// The function and the index of the instruction that has `tag`.
    pub fn instruction(&self, tag: u32) -> Option<(ItemId, usize)> {
        self.tags.get((tag as usize).checked_sub(1)?).copied()
    }

    /// The index of the instruction that has `tag`, if it is one of `function`.
    pub fn instruction_in(&self, function: ItemId, tag: u32) -> Option<usize> {
        let (item, index) = self.instruction(tag)?;
        if item == function { Some(index) } else { None }
    }
}

struct Tagger<'a> {
    module: &'a Module,
    selected: FxHashSet<ItemId>,
    debug_info: DebugInfo<'a>,
    tags: Vec<(ItemId, usize)>,
}

impl Tagger<'_> {
    fn edits(&mut self, id: ItemId) -> Vec<Edit> {
        let module = self.module;
        let item = &module[id];
        match &item.kind {
            ItemKind::Function(function) => self.edit_function(id, function),
            ItemKind::Global(global) => delete_debug_attachments(&global.attachments).collect(),
            // It is emptied and not left out, since loop metadata, for one, refers to locations.
            ItemKind::Metadata(Metadata::DebugInfo) => {
                vec![Edit::replace(Span::new(item.head().end, item.span.end), " = !{}")]
            }
            ItemKind::NamedMetadata => delete_metadata_operands(item, |index| {
                let Some(node) = operand_node(module, item, index) else { return true };
                // We add a version flag of our own, and there must not be two.
                !is_version_flag(node) && !names_another_function(module, node, &self.selected)
            }),
            _ => Vec::new(),
        }
    }

    fn edit_function(&mut self, id: ItemId, function: &Function) -> Vec<Edit> {
        let mut edits: Vec<Edit> = delete_debug_attachments(&function.attachments).collect();
        let Some(body) = &function.body else { return edits };
        if self.selected.contains(&id) {
            edits.extend(self.tag_body(id, body));
        } else {
            edits.push(stub(body));
        }
        edits
    }

    fn tag_body(&mut self, id: ItemId, body: &Body) -> Vec<Edit> {
        let scope = self.debug_info.add_subprogram();
        let mut edits = vec![Edit::insert(body.span.start, format!(" !dbg !{scope} "))];
        edits.extend(delete_records_and_directives(body));
        for (index, instruction) in body.instructions.iter().enumerate() {
            self.tags.push((id, index));
            if instruction.operation.calls("llvm.dbg.") {
                edits.push(Edit::delete(instruction.full_span()));
                continue;
            }
            let tag = self.tags.len();
            let location = format!(", !dbg !DILocation(line: {tag}, scope: !{scope})");
            edits.push(Edit::insert(instruction.span.end, location));
            edits.extend(delete_debug_attachments(&instruction.attachments));
        }
        edits
    }
}

fn delete_debug_attachments(attachments: &[Attachment]) -> impl Iterator<Item = Edit> {
    attachments
        .iter()
        .filter(|attachment| DEBUG_ATTACHMENTS.contains(&attachment.name.as_str()))
        .map(|attachment| Edit::delete(attachment.removal_span()))
}

fn is_version_flag(node: &Item) -> bool {
    let ItemKind::Metadata(Metadata::Tuple(fields)) = &node.kind else { return false };
    fields.contains(&Metadata::Text(VERSION_FLAG.into()))
}

/// The least debug info that the verifier accepts around our locations.
struct DebugInfo<'a> {
    text: String,
    numbers: FreeNumbers<'a>,
    unit: u32,
    signature: u32,
}

impl<'a> DebugInfo<'a> {
    fn new(module: &'a Module, emission_kind: &str) -> Self {
        let mut numbers = FreeNumbers { module, next: module.items().len() as u32 };
        let unit = numbers.take();
        let file = numbers.take();
        let flag = numbers.take();
        let signature = numbers.take();
        let text = format!(
            "!llvm.dbg.cu = !{{!{unit}}}\n\
             !llvm.module.flags = !{{!{flag}}}\n\
             !{unit} = distinct !DICompileUnit(language: DW_LANG_C99, file: !{file}, \
             emissionKind: {emission_kind})\n\
             !{file} = !DIFile(filename: \"tags\", directory: \"\")\n\
             !{flag} = !{{i32 2, !\"{VERSION_FLAG}\", i32 3}}\n\
             !{signature} = !DISubroutineType(types: !{{}})\n"
        );
        Self { text, numbers, unit, signature }
    }

    /// Adds the scope for one function's locations, and gives its number.
    fn add_subprogram(&mut self) -> u32 {
        let scope = self.numbers.take();
        self.text += &format!(
            "!{scope} = distinct !DISubprogram(unit: !{}, type: !{}, \
             spFlags: DISPFlagDefinition)\n",
            self.unit, self.signature
        );
        scope
    }
}

/// The numbers that no metadata node of the module has.
struct FreeNumbers<'a> {
    module: &'a Module,
    next: u32,
}

impl FreeNumbers<'_> {
    fn take(&mut self) -> u32 {
        loop {
            let number = self.next;
            self.next += 1;
            if self.module.find(Namespace::Metadata, &Name::Number(number)).is_none() {
                return number;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use spirv_lens_base::TargetChoice;

    use super::*;
    use crate::rewrite::slice;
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
            let Some(plain) = backend.build(&slice(&module, &functions).text).unwrap() else {
                continue;
            };
            let tagged = backend.build(&Tagged::for_dumps(&module, &functions).text).unwrap();
            assert!(tagged == Some(plain), "{text}");
            compared += 1;
        }
        assert!(compared > 30);
    }
}
