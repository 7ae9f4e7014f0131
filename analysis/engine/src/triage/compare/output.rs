//! One backend's SPIR-V, arranged so that it can be compared with another's.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use crate::views::diff::declared_feature;
use crate::views::{Diff, Row};

/// An instruction with the row that shows it.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub row: &'a Row,
    pub instruction: &'a Instruction,
}

/// The instructions that count. Left out are names, unused types and constants, and the
/// capabilities and extensions, which are compared as sets.
pub(super) struct Output<'a> {
    pub binary: &'a Binary,
    /// What stands outside the functions. Its order means nothing.
    pub declarations: Vec<Entry<'a>>,
    /// Each from its `OpFunction` to its `OpFunctionEnd`.
    pub functions: Vec<Vec<Entry<'a>>>,
    /// In an order that depends neither on their numbers nor on the order of the declarations.
    pub ids: Vec<Id>,
    pub definitions: FxHashMap<Id, Definition<'a>>,
}

pub(super) struct Definition<'a> {
    pub entry: Entry<'a>,
    /// The index of the function that it starts or is in.
    pub function: Option<usize>,
    /// A hash of the instruction and of the declarations that it is built from.
    pub shape: u64,
    /// A hash of its decorations.
    pub decorations: u64,
}

impl<'a> Output<'a> {
    pub fn new(diff: &'a Diff) -> Option<Self> {
        let mut output = Self {
            binary: diff.output.as_deref()?,
            declarations: Vec::new(),
            functions: Vec::new(),
            ids: Vec::new(),
            definitions: FxHashMap::default(),
        };
        let mut function = None;
        for (row, instruction) in diff.instructions() {
            if is_name(instruction) || declared_feature(instruction).is_some() {
                continue;
            }
            if instruction.is(Op::Function) {
                function = Some(output.functions.len());
                output.functions.push(Vec::new());
            }
            output.add(Entry { row: &diff.rows[row], instruction }, function);
            if instruction.is(Op::FunctionEnd) {
                function = None;
            }
        }
        output.hash_decorations();
        output.ids = output.ids_in_order_of_use();

        let used: FxHashSet<Id> = output.ids.iter().copied().collect();
        let is_used = |entry: &Entry| entry.instruction.result.is_none_or(|id| used.contains(&id));
        output.declarations.retain(is_used);
        Some(output)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.declarations.iter().chain(self.functions.iter().flatten())
    }

    /// `None` unless `id` is a function.
    pub fn body_of(&self, id: Id) -> Option<&[Entry<'a>]> {
        let definition = self.definitions.get(&id)?;
        if !definition.entry.instruction.is(Op::Function) {
            return None;
        }
        Some(&self.functions[definition.function?])
    }

    fn add(&mut self, entry: Entry<'a>, function: Option<usize>) {
        match function {
            Some(index) => self.functions[index].push(entry),
            None => self.declarations.push(entry),
        }
        if let Some(id) = entry.instruction.result {
            let shape = self.shape(entry.instruction);
            self.definitions.insert(id, Definition { entry, function, shape, decorations: 0 });
        }
    }

    /// All functions and their values count as alike, so that a change does not spread to its users.
    fn shape(&self, instruction: &Instruction) -> u64 {
        let stand_in = |id| match self.definitions.get(&id) {
            Some(definition) if definition.function.is_none() => definition.shape,
            _ => 0,
        };
        FxBuildHasher.hash_one(instruction.text(stand_in))
    }

    fn hash_decorations(&mut self) {
        for Entry { instruction, .. } in &self.declarations {
            if !instruction.op().is_some_and(Op::is_annotation) {
                continue;
            }
            let hash = FxBuildHasher.hash_one(instruction.text(|_| 0));
            if let Some(target) = instruction.id(0).and_then(|id| self.definitions.get_mut(&id)) {
                // A sum is the same in any order.
                target.decorations = target.decorations.wrapping_add(hash);
            }
        }
    }

    /// Follows the operands from each root. So two variables that are declared alike are told apart
    /// by which of them the code uses first.
    fn ids_in_order_of_use(&self) -> Vec<Id> {
        let mut ids = Vec::new();
        let mut seen = FxHashSet::default();
        for root in self.roots() {
            let mut queue = VecDeque::from([root]);
            while let Some(id) = queue.pop_front() {
                let Some(definition) = self.definitions.get(&id) else { continue };
                if !seen.insert(id) {
                    continue;
                }
                ids.push(id);
                for Entry { instruction, .. } in self.entries_of(definition) {
                    queue.extend(instruction.result);
                    queue.extend(instruction.uses());
                }
            }
        }
        ids
    }

    /// The entry points by name, then the other functions and variables by what they look like, and
    /// last whatever a decoration or the like mentions.
    fn roots(&self) -> Vec<Id> {
        let mut entry_points = Vec::new();
        let mut defined = Vec::new();
        let mut mentioned = Vec::new();
        for Entry { instruction, .. } in &self.declarations {
            if instruction.is(Op::EntryPoint) {
                entry_points.push((instruction.string(2), instruction.id(1)));
            }
            match instruction.result {
                Some(id) if !matters_only_if_used(instruction) => defined.push(id),
                Some(_) => {}
                None => mentioned.extend(instruction.uses()),
            }
        }
        defined.extend(self.functions.iter().filter_map(|body| body[0].instruction.result));
        entry_points.sort_unstable();

        // An id that something uses is better reached from there, since its looks may be another's.
        let users = self.entries().filter(|entry| entry.instruction.result.is_some());
        let used: FxHashSet<Id> = users.flat_map(|entry| entry.instruction.uses()).collect();
        defined.sort_by_cached_key(|id| (used.contains(id), self.looks(*id)));

        let mut roots: Vec<Id> = entry_points.into_iter().filter_map(|(_, id)| id).collect();
        roots.extend(defined);
        roots.extend(mentioned);
        roots
    }

    fn looks(&self, id: Id) -> (u64, Vec<u64>) {
        let definition = &self.definitions[&id];
        let shapes = self.entries_of(definition).iter().map(|entry| self.shape(entry.instruction));
        (definition.decorations, shapes.collect())
    }

    /// A function's whole body, or else the one instruction.
    fn entries_of<'b>(&'b self, definition: &'b Definition<'a>) -> &'b [Entry<'a>] {
        match definition.function {
            Some(index) if definition.entry.instruction.is(Op::Function) => &self.functions[index],
            _ => std::slice::from_ref(&definition.entry),
        }
    }
}

fn is_name(instruction: &Instruction) -> bool {
    instruction.is(Op::Name) || instruction.is(Op::MemberName)
}

pub(super) fn matters_only_if_used(instruction: &Instruction) -> bool {
    let Some(op) = instruction.op() else { return false };
    op.is_type() || op.is_constant() || matches!(op, Op::Undef | Op::ExtInstImport | Op::String)
}
