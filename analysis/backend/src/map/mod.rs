//! The source map: what in the IR each SPIR-V instruction came from.
//!
//! The output that is mapped is always that of the untagged module. Tagged slices are compiled only
//! for their machine IR, whose instructions come in the order of the output and carry the tags.

mod align;
mod causes;
mod infer;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_llvm::{Definition, ItemId, Module, Name};
use spirv_lens_spirv::{Binary, Names, Op};

use self::align::Trace;
use crate::{Backend, Error, INSTRUCTIONS_PER_SLICE, parallel};

/// A link for each instruction of the output. One that no text caused, such as `OpSource`, has
/// none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    pub links: Vec<Option<Link>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub item: ItemId,
    pub site: Site,
    pub origin: Origin,
}

/// A place inside an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    Item,
    Parameter(usize),
    Block(usize),
    Instruction(usize),
    /// A function's closing brace.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The backend says so, by a tag or a name.
    Exact,
    /// Guessed from the instructions around it.
    Inferred,
    /// The instruction is outside the functions, and this is the first thing in the IR that needs
    /// it.
    Module,
}

impl Backend {
    /// Maps `output`, which is what `module` compiled to. Only the links inside `functions` are
    /// exact.
    pub fn source_map(
        &self,
        module: &Module,
        output: &Binary,
        functions: &[ItemId],
    ) -> Result<SourceMap, Error> {
        Ok(SourceMap::new(module, output, self.traces(module, functions)?))
    }

    /// The same for all functions, with the tagged runs going on while `compile` gets the output.
    pub fn source_map_while<E: From<Error> + Send>(
        &self,
        module: &Module,
        compile: impl FnOnce() -> Result<Option<Arc<Binary>>, E> + Send,
    ) -> Result<Option<SourceMap>, E> {
        let (mut tracer, functions) =
            (self.clone(), module.definitions().map(|(id, _)| id).collect::<Vec<_>>());
        tracer.runner.cancel = self.runner.cancel.child();
        let compile = || {
            let output = compile();
            if !matches!(output, Ok(Some(_))) {
                tracer.runner.cancel.cancel();
            }
            output
        };
        let (output, traces) = parallel::both(compile, || tracer.traces(module, &functions));
        output?.map(|output| Ok(SourceMap::new(module, &output, traces?))).transpose()
    }

    fn traces(&self, module: &Module, functions: &[ItemId]) -> Result<Vec<Trace>, Error> {
        let traces = parallel::map(&slices(module, functions), |slice| self.trace(module, slice));
        Ok(traces.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

impl SourceMap {
    pub(crate) fn new(module: &Module, output: &Binary, traces: Vec<Trace>) -> Self {
        let traces: FxHashMap<ItemId, Trace> =
            traces.into_iter().map(|trace| (trace.function, trace)).collect();
        let mut links = vec![None; output.instructions.len()];
        for (range, id) in pair_functions(module, output, &traces) {
            if let Some(trace) = traces.get(&id) {
                trace.align(&output.instructions[range.clone()], &mut links[range.clone()]);
            }
            infer::complete_function(module, id, output, range, &mut links);
        }
        causes::link_generated_functions(output, &mut links);
        causes::link_module_level(module, output, &mut links);
        Self { links }
    }
}

fn slices<'a>(module: &Module, mut functions: &'a [ItemId]) -> Vec<&'a [ItemId]> {
    let mut slices = Vec::new();
    while !functions.is_empty() {
        let mut size = 0;
        let fits = |id: &&ItemId| {
            size += module[**id].function().map_or(0, |function| function.instructions().len());
            size <= INSTRUCTIONS_PER_SLICE
        };
        let (slice, rest) = functions.split_at(functions.iter().take_while(fits).count().max(1));
        slices.push(slice);
        functions = rest;
    }
    slices
}

/// The item that an id with an `OpName` stands for.
pub(crate) fn named_item(module: &Module, output: &Binary, index: usize) -> Option<ItemId> {
    module.find_global(&Name::text(output.name(output.instructions[index].result?)?))
}

/// Pairs the output's functions with the IR's. The backend reorders those that it clones, and adds
/// some of its own.
fn pair_functions(
    module: &Module,
    output: &Binary,
    traces: &FxHashMap<ItemId, Trace>,
) -> Vec<(Range<usize>, ItemId)> {
    let is_unnamed = |id: &ItemId| matches!(module[*id].name(), Some(Name::Number(_)));
    let mut unnamed: Vec<ItemId> =
        module.definitions().map(|(id, _)| id).filter(is_unnamed).collect();
    let mut pair = |range: Range<usize>| {
        let instructions = &output.instructions[range.clone()];
        if instructions[0]
            .result
            .and_then(|id| output.name(id))
            .is_some_and(|name| !name.is_empty())
        {
            let id = named_item(module, output, range.start)
                .filter(|&id| module[id].function().is_some())?;
            return Some((range, id));
        }
        if unnamed.is_empty() || !instructions.iter().any(|instruction| instruction.is(Op::Label)) {
            return None;
        }
        let same_code = unnamed
            .iter()
            .position(|id| traces.get(id).is_some_and(|trace| trace.matches(instructions)));
        Some((range, unnamed.remove(same_code.unwrap_or(0))))
    };
    output.functions().into_iter().filter_map(&mut pair).collect()
}

impl Link {
    /// The text that it points to, as a span of the file.
    pub fn span(self, module: &Module) -> Span {
        let item = &module[self.item];
        let function = item.function();
        let span = match (self.site, function, function.and_then(|function| function.body.as_ref()))
        {
            (Site::Parameter(index), Some(function), _) => function.parameters[index].span,
            (Site::Instruction(index), _, Some(body)) => body.instructions[index].span,
            (Site::Block(index), Some(function), Some(body)) => {
                match function.local(body.blocks[index].label).span {
                    implied if implied.is_empty() && index == 0 => Span::at(body.span.start),
                    label => label,
                }
            }
            (Site::End, _, Some(body)) => Span::at(body.span.end),
            _ => item.head(),
        };
        module.absolute(self.item, span)
    }

    /// The IR's name for what is at the site, with its sigil.
    fn name(self, module: &Module) -> Option<(char, &Name, bool)> {
        let item = &module[self.item];
        let local = match (self.site, item.function()) {
            (Site::Item, _) => {
                return item
                    .symbol
                    .as_ref()
                    .map(|symbol| (symbol.namespace.sigil(), &symbol.name, false));
            }
            (Site::Parameter(index), Some(function)) => function.parameters[index].local,
            (Site::Block(index), Some(function)) => function.body.as_ref()?.blocks[index].label,
            (Site::Instruction(index), Some(function)) => function.instructions()[index].result?,
            _ => return None,
        };
        let local = item.function()?.local(local);
        Some(('%', &local.name, matches!(local.definition, Definition::Block(_))))
    }
}

impl SourceMap {
    /// Readable names for the output's ids. A value has its IR name, and the IR's `%7` is `%v7`, or
    /// `%bb7` for a block.
    pub fn names(&self, module: &Module, output: &Binary) -> Names {
        let owners = self.owners(output);
        Names::new(output, |index| {
            Some(match owners.get(&index)?.name(module)? {
                (_, Name::Text(name), _) => name.to_string(),
                ('@', number, _) => format!("g{number}"),
                (_, number, is_block) => format!("{}{number}", if is_block { "bb" } else { "v" }),
            })
        })
    }

    /// What the IR calls the result of the instruction at `index`, as in `%sum` or `@table`.
    pub(crate) fn ir_name(&self, module: &Module, output: &Binary, index: usize) -> Option<String> {
        let (sigil, name, _) = self.owners(output).get(&index)?.name(module)?;
        Some(format!("{sigil}{name}"))
    }

    /// The instructions whose result is the value at their site: of several from one IR
    /// instruction, the last.
    fn owners(&self, output: &Binary) -> FxHashMap<usize, Link> {
        let mut last: FxHashMap<(ItemId, Site), (usize, Link)> = FxHashMap::default();
        for (index, (instruction, link)) in output.instructions.iter().zip(&self.links).enumerate()
        {
            let Some(link) = link.filter(|_| instruction.result.is_some()) else { continue };
            let is_value = match link.site {
                Site::Item => instruction.is(Op::Function) || instruction.is(Op::Variable),
                Site::Block(_) => link.origin == Origin::Exact,
                _ => {
                    link.origin == Origin::Exact
                        || link.origin == Origin::Inferred && instruction.is(Op::Variable)
                }
            };
            if is_value {
                last.insert((link.item, link.site), (index, link));
            }
        }
        last.into_values().collect()
    }
}
