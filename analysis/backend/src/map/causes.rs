//! Links what stands outside the IR's functions to the first thing in the IR that needs it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{Item, ItemId, Module, Name, Namespace};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use super::link::{Link, Origin, Site, named_item};

/// A capability needs its extension and the capabilities that it implies, which may stand before
/// it. Each round over the declarations follows such a chain at least one step further.
const FEATURE_ROUNDS: usize = 3;

/// A function that the backend wrote, such as the loop for `llvm.memset`, belongs to its first
/// call.
pub(super) fn link_generated_functions(output: &Binary, links: &mut [Option<Link>]) {
    let mut open = output.functions();
    open.retain(|range| links[range.start].is_none());
    // It takes several rounds, since one of them may be called only by another.
    while !open.is_empty() {
        let calls = first_calls(output, links);
        let open_before = open.len();
        open.retain(|range| {
            let call = output.instructions[range.start].result.and_then(|id| calls.get(&id));
            fill_inferred(&mut links[range.clone()], call.copied());
            call.is_none()
        });
        if open.len() == open_before {
            break;
        }
    }
    // The translator wraps each kernel in an entry point that nothing calls.
    for range in open {
        let callee = first_callee(output, range.clone(), links);
        fill_inferred(&mut links[range], callee);
    }
}

/// For each function, the link of the first call to it that has one.
fn first_calls(output: &Binary, links: &[Option<Link>]) -> FxHashMap<Id, Link> {
    let mut calls = FxHashMap::default();
    for (instruction, link) in output.instructions.iter().zip(links) {
        if instruction.is(Op::FunctionCall)
            && let Some(callee) = instruction.id(0)
            && let Some(link) = link
        {
            calls.entry(callee).or_insert(*link);
        }
    }
    calls
}

/// The link of the first function that is called in `range` and has one.
fn first_callee(output: &Binary, range: Range<usize>, links: &[Option<Link>]) -> Option<Link> {
    let mut calls = output.instructions[range].iter().filter(|each| each.is(Op::FunctionCall));
    calls.find_map(|call| link_of(output, links, call.id(0)?))
}

fn fill_inferred(links: &mut [Option<Link>], link: Option<Link>) {
    links.fill(link.map(|link| link.with_origin(Origin::Inferred)));
}

fn link_of(output: &Binary, links: &[Option<Link>], id: Id) -> Option<Link> {
    links[output.position(id)?]
}

/// Links the header: all that comes before the first function.
pub(super) fn link_module_level(module: &Module, output: &Binary, links: &mut [Option<Link>]) {
    let first_function = output.instructions.iter().position(|each| each.is(Op::Function));
    let header = &output.instructions[..first_function.unwrap_or(output.instructions.len())];
    link_declarations(module, output, header, links);
    link_to_first_use(module, output, header.len(), links);
    for (position, instruction) in header.iter().enumerate() {
        if instruction.is(Op::MemoryModel) {
            links[position] = module.triple().map(|(triple, _)| whole_item(triple));
        } else if instruction.result.is_none() {
            // Names, decorations, entry points and execution modes are about the first id that they
            // mention.
            let target = instruction.uses().next().and_then(|id| link_of(output, links, id));
            links[position] = target.map(as_cause);
        }
    }
    link_features(module, output, links);
}

fn whole_item(item: ItemId) -> Link {
    Link { item, site: Site::Item, origin: Origin::Module }
}

fn as_cause(link: Link) -> Link {
    link.with_origin(Origin::Module)
}

/// Variables and structs have the names of their declarations. Unnamed variables come in the order
/// of the text.
fn link_declarations(
    module: &Module,
    output: &Binary,
    header: &[Instruction],
    links: &mut [Option<Link>],
) {
    let mut unnamed_variables = Vec::new();
    for (position, instruction) in header.iter().enumerate() {
        let name = instruction.result.and_then(|id| output.name(id));
        match (instruction.op(), name) {
            (Some(Op::Variable), Some(_)) => {
                links[position] = named_item(module, output, position).map(whole_item);
            }
            (Some(Op::Variable), None) => unnamed_variables.push(position),
            (Some(Op::TypeStruct | Op::TypeOpaque), Some(name)) => {
                links[position] = module.find(Namespace::Type, &Name::text(name)).map(whole_item);
            }
            _ => {}
        }
    }
    let unnamed_globals: Vec<ItemId> = module
        .items()
        .filter(|(_, item)| becomes_unnamed_variable(item))
        .map(|(id, _)| id)
        .collect();
    if unnamed_globals.len() == unnamed_variables.len() {
        for (position, id) in unnamed_variables.into_iter().zip(unnamed_globals) {
            links[position] = Some(whole_item(id));
        }
    }
}

/// A global in address space 0 does not count: it becomes a variable inside each function.
fn becomes_unnamed_variable(item: &Item) -> bool {
    let Some(global) = item.global() else { return false };
    global.address_space.0 != 0 && matches!(item.name(), Some(Name::Number(_)))
}

/// Gives each type, constant and variable that is still open the link of its earliest user in the
/// text.
fn link_to_first_use(
    module: &Module,
    output: &Binary,
    header_length: usize,
    links: &mut [Option<Link>],
) {
    let mut users = Vec::new();
    for (position, link) in links.iter().enumerate() {
        let Some(link) = link else { continue };
        // Functions come last. A function's type needs the types of its parameters, which have
        // better places of their own.
        let is_function = output.instructions[position].is(Op::Function);
        users.push((is_function, link.span(module).start, position));
    }
    users.sort_unstable();
    for (_, _, user) in users {
        let cause = links[user].map(as_cause);
        let mut pending = vec![user];
        while let Some(position) = pending.pop() {
            for used in output.instructions[position].uses().filter_map(|id| output.position(id)) {
                if used < header_length && links[used].is_none() {
                    links[used] = cause;
                    pending.push(used);
                }
            }
        }
    }
}

/// A capability or an extension gets the link of the earliest instruction that requires it.
fn link_features(module: &Module, output: &Binary, links: &mut [Option<Link>]) {
    let mut first_needs = FirstNeeds { module, by_feature: FxHashMap::default() };
    let mut declarations = Vec::new();
    for (position, instruction) in output.instructions.iter().enumerate() {
        if let Some(link) = links[position] {
            first_needs.record(instruction, link);
        }
        if let Some(feature) = declared_feature(instruction) {
            declarations.push((position, feature));
        }
    }
    for _ in 0..FEATURE_ROUNDS {
        for &(position, feature) in &declarations {
            if let Some(&(_, link)) = first_needs.by_feature.get(feature) {
                links[position] = Some(as_cause(link));
                first_needs.record(&output.instructions[position], link);
            }
        }
    }
}

fn declared_feature(instruction: &Instruction) -> Option<&str> {
    match instruction.op()? {
        Op::Capability => instruction.enumerant(0),
        Op::Extension => instruction.string(0),
        _ => None,
    }
}

/// For each capability and extension, the earliest place in the text that needs it.
struct FirstNeeds<'a> {
    module: &'a Module,
    /// Each link with the offset at which it starts.
    by_feature: FxHashMap<&'static str, (u32, Link)>,
}

impl FirstNeeds<'_> {
    fn record(&mut self, instruction: &Instruction, link: Link) {
        for needs in instruction.requirements() {
            for &feature in needs.capabilities.iter().chain(&needs.extensions) {
                let start = link.span(self.module).start;
                let (first_start, first) = self.by_feature.entry(feature).or_insert((start, link));
                if start < *first_start {
                    *first_start = start;
                    *first = link;
                }
            }
        }
    }
}
