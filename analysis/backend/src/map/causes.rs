//! Links what stands outside the IR's functions to the first thing in the IR that needs it.

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{ItemId, Module, Name, Namespace};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use super::{Link, Origin, Site, named_item};

/// A function that the backend wrote, such as the loop for `llvm.memset`, belongs to its first
/// call.
pub(super) fn link_generated_functions(output: &Binary, links: &mut [Option<Link>]) {
    let mut generated = output.functions();
    generated.retain(|range| links[range.start].is_none());
    // One of them may be called only by another.
    while !generated.is_empty() {
        let mut callers: FxHashMap<Id, Link> = FxHashMap::default();
        for (instruction, link) in output.instructions.iter().zip(&*links).rev() {
            if instruction.is(Op::FunctionCall) {
                callers.extend(instruction.id(0).zip(*link));
            }
        }
        let before = generated.len();
        generated.retain(|range| {
            let caller = output.instructions[range.start].result.and_then(|id| callers.get(&id));
            links[range.clone()]
                .fill(caller.map(|&link| Link { origin: Origin::Inferred, ..link }));
            caller.is_none()
        });
        if generated.len() == before {
            break;
        }
    }
    // The translator wraps each kernel in an entry point that nothing calls.
    for range in generated {
        let mut calls =
            output.instructions[range.clone()].iter().filter(|each| each.is(Op::FunctionCall));
        let callee = calls.find_map(|call| links[output.position(call.id(0)?)?]);
        links[range].fill(callee.map(|link| Link { origin: Origin::Inferred, ..link }));
    }
}

pub(super) fn link_module_level(module: &Module, output: &Binary, links: &mut [Option<Link>]) {
    let end = output.instructions.iter().position(|instruction| instruction.is(Op::Function));
    let header = &output.instructions[..end.unwrap_or(output.instructions.len())];
    link_declarations(module, output, header, links);
    link_to_first_use(module, output, header.len(), links);
    for (index, instruction) in
        header.iter().enumerate().filter(|(_, instruction)| instruction.result.is_none())
    {
        // Names, decorations, entry points and execution modes are about the first id that they
        // mention.
        let target = instruction.uses().next().and_then(|id| links[output.position(id)?]);
        let triple = module
            .triple()
            .filter(|_| instruction.is(Op::MemoryModel))
            .map(|(item, _)| whole(item));
        links[index] = target.map(as_cause).or(triple);
    }
    link_features(module, output, links);
}

fn whole(item: ItemId) -> Link {
    Link { item, site: Site::Item, origin: Origin::Module }
}

fn as_cause(link: Link) -> Link {
    Link { origin: Origin::Module, ..link }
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
    for (index, instruction) in header.iter().enumerate() {
        let name = instruction.result.and_then(|id| output.name(id));
        match (instruction.op(), name) {
            (Some(Op::Variable), Some(_)) => {
                links[index] = named_item(module, output, index).map(whole)
            }
            (Some(Op::Variable), None) => unnamed_variables.push(index),
            (Some(Op::TypeStruct | Op::TypeOpaque), Some(name)) => {
                links[index] = module.find(Namespace::Type, &Name::text(name)).map(whole);
            }
            _ => {}
        }
    }
    let unnamed_globals = module.items().filter(|(_, item)| {
        item.global().is_some_and(|global| global.address_space.0 != 0)
            && matches!(item.name(), Some(Name::Number(_)))
    });
    let unnamed_globals: Vec<ItemId> = unnamed_globals.map(|(id, _)| id).collect();
    if unnamed_globals.len() == unnamed_variables.len() {
        for (index, id) in unnamed_variables.into_iter().zip(unnamed_globals) {
            links[index] = Some(whole(id));
        }
    }
}

/// Gives each type, constant and variable that is still open the link of its earliest user in the
/// text.
fn link_to_first_use(
    module: &Module,
    output: &Binary,
    header_length: usize,
    links: &mut [Option<Link>],
) {
    let mut users: Vec<(u32, bool, usize)> = (links.iter().enumerate())
        .filter_map(|(index, link)| {
            // A function's type needs the types of its parameters, which have better places of
            // their own.
            Some((
                link.as_ref()?.span(module).start,
                output.instructions[index].is(Op::Function),
                index,
            ))
        })
        .collect();
    users.sort_unstable_by_key(|&(start, _, index)| (start, index));
    let functions = users.iter().filter(|&&(_, is_function, _)| is_function);
    for &(_, _, user) in users.iter().filter(|&&(_, is_function, _)| !is_function).chain(functions)
    {
        let mut pending = vec![user];
        while let Some(index) = pending.pop() {
            for used in output.instructions[index].uses().filter_map(|id| output.position(id)) {
                if used < header_length && links[used].is_none() {
                    links[used] = links[user].map(as_cause);
                    pending.push(used);
                }
            }
        }
    }
}

/// A capability or an extension is linked as the earliest instruction that requires it is.
fn link_features(module: &Module, output: &Binary, links: &mut [Option<Link>]) {
    let feature = |instruction: &'_ Instruction| match instruction.op()? {
        Op::Capability => instruction.enumerant(0).map(str::to_owned),
        Op::Extension => instruction.string(0).map(str::to_owned),
        _ => None,
    };
    let mut needs: FxHashMap<&str, (u32, Link)> = FxHashMap::default();
    let record =
        |instruction: &Instruction, link: Link, needs: &mut FxHashMap<&str, (u32, Link)>| {
            for requirement in instruction.requirements() {
                for &name in requirement.capabilities.iter().chain(&requirement.extensions) {
                    let start = link.span(module).start;
                    let first = needs.entry(name).or_insert((start, link));
                    *first = if start < first.0 { (start, link) } else { *first };
                }
            }
        };
    for (instruction, link) in output.instructions.iter().zip(&*links) {
        link.inspect(|&link| record(instruction, link, &mut needs));
    }
    let declarations: Vec<(usize, String)> = output
        .instructions
        .iter()
        .enumerate()
        .filter_map(|(index, each)| Some((index, feature(each)?)))
        .collect();
    // A capability in turn needs its extension and the capabilities that it implies, in whichever
    // order they stand.
    for _ in 0..3 {
        for (index, name) in &declarations {
            if let Some(&(_, link)) = needs.get(name.as_str()) {
                links[*index] = Some(as_cause(link));
                record(&output.instructions[*index], link, &mut needs);
            }
        }
    }
}
