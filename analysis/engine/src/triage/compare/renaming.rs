//! Guesses which id of one output stands for which id of another.
//!
//! A guess never gives two ids the same partner, and the instructions are compared in full under
//! it. So a bad guess can show too many differences, and cannot hide one.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_spirv::{Id, Op};

use super::output::{Output, matters_only_if_used};

/// For each id of the second output that has a partner, that partner in the first.
pub(super) type Renaming = FxHashMap<Id, Id>;

/// The right renaming, if the two outputs are the same.
pub(super) fn by_order(first: &Output, second: &Output) -> Renaming {
    second.ids.iter().copied().zip(first.ids.iter().copied()).collect()
}

/// For outputs that differ: a renaming under which little but the changed instructions differs.
pub(super) fn by_likeness(first: &Output, second: &Output) -> Renaming {
    let mut pairing =
        Pairing { first: traits(first), second: traits(second), renaming: Renaming::default() };
    pairing.pair(|id| Some((id.shape, id.decorations, id.function, id.line, id.name?)));
    pairing.pair(|id| Some((id.shape, id.decorations, id.function, id.line)));
    pairing.pair(|id| Some((id.shape, id.function, id.line)));
    // A line that is only inferred, or only the first cause, may differ where the instruction does
    // not.
    pairing.pair(|id| Some((id.shape, id.decorations, id.function)));
    pairing.pair(|id| Some((id.shape, id.function)));
    // What is left has changed. The last instruction for a line usually gives the line's value.
    pairing.first.reverse();
    pairing.second.reverse();
    pairing.pair(|id| Some((id.role?, id.function, id.line)));
    pairing.renaming
}

/// What an id can be recognised by.
struct Traits<'a> {
    id: Id,
    shape: u64,
    decorations: u64,
    name: Option<&'a str>,
    line: Option<u32>,
    function: Option<Function<'a>>,
    /// `None` for a type or a constant, which is no longer itself once it has changed.
    role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Function<'a> {
    /// The translator writes a kernel as two functions, the second of which calls the first.
    OnLine { line: u32, nth: usize },
    /// The backend has written it, and this is its name.
    Generated(Option<&'a str>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Function,
    Parameter,
    Block,
    Variable,
    Value,
}

fn traits<'a>(output: &Output<'a>) -> Vec<Traits<'a>> {
    let functions = functions(output);
    let mut traits = Vec::new();
    for &id in &output.ids {
        let definition = &output.definitions[&id];
        let role = match definition.entry.instruction.op() {
            _ if matters_only_if_used(definition.entry.instruction) => None,
            Some(Op::Function) => Some(Role::Function),
            Some(Op::FunctionParameter) => Some(Role::Parameter),
            Some(Op::Label) => Some(Role::Block),
            Some(Op::Variable) => Some(Role::Variable),
            _ => Some(Role::Value),
        };
        traits.push(Traits {
            id,
            shape: definition.shape,
            decorations: definition.decorations,
            name: output.binary.name(id),
            line: definition.entry.row.line,
            function: definition.function.map(|index| functions[index]),
            role,
        });
    }
    traits
}

fn functions<'a>(output: &Output<'a>) -> Vec<Function<'a>> {
    let mut functions = Vec::new();
    let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
    for body in &output.functions {
        let start = body[0];
        if let Some(line) = start.row.line {
            let count = counts.entry(line).or_default();
            *count += 1;
            functions.push(Function::OnLine { line, nth: *count });
        } else {
            let name = start.instruction.result.and_then(|id| output.binary.name(id));
            functions.push(Function::Generated(name));
        }
    }
    functions
}

/// The ids of each output that have no partner yet, and the pairs so far.
struct Pairing<'a> {
    first: Vec<Traits<'a>>,
    second: Vec<Traits<'a>>,
    renaming: Renaming,
}

impl<'a> Pairing<'a> {
    /// Pairs the ids that have the same key, in their order. An id without a key waits.
    fn pair<Key: Eq + Hash>(&mut self, key: impl Fn(&Traits<'a>) -> Option<Key>) {
        let mut waiting: FxHashMap<Key, VecDeque<Id>> = FxHashMap::default();
        for each in &self.first {
            if let Some(key) = key(each) {
                waiting.entry(key).or_default().push_back(each.id);
            }
        }
        let mut taken = FxHashSet::default();
        for each in &self.second {
            if let Some(key) = key(each)
                && let Some(partner) = waiting.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.renaming.insert(each.id, partner);
                taken.insert(partner);
            }
        }
        self.first.retain(|each| !taken.contains(&each.id));
        self.second.retain(|each| !self.renaming.contains_key(&each.id));
    }
}
