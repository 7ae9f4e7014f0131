//! The source map: what in the IR each SPIR-V instruction came from.
//!
//! The output that is mapped is always that of the untagged module. Tagged slices are compiled only
//! for their machine IR, whose instructions come in the order of the output and carry the tags.
//!
//! `trace` reads those tags, and `align` carries them over to the output. `infer` links the rest of
//! each function, and `causes` what is outside the functions.

mod align;
mod causes;
mod infer;
mod link;
mod names;
mod source_map;
mod trace;

use std::sync::Arc;

use spirv_lens_llvm::{ItemId, Module};
use spirv_lens_spirv::Binary;

pub(crate) use self::link::named_item;
pub use self::link::{Link, Origin, Site};
pub use self::source_map::SourceMap;
use self::trace::Trace;
use crate::backend::Backend;
use crate::error::Error;
use crate::parallel;
use crate::surroundings::{INSTRUCTIONS_PER_SLICE, instruction_count};

impl Backend {
    /// Maps `output`, which is what `module` compiled to. Only the links inside `functions` are
    /// exact.
    pub fn source_map(
        &self,
        module: &Module,
        output: &Binary,
        functions: &[ItemId],
    ) -> Result<SourceMap, Error> {
        let traced = parallel::map(&slices(module, functions), |slice| self.trace(module, slice));
        Ok(SourceMap::new(module, output, joined(traced)?))
    }

    /// The same for all functions, with the tagged runs going on while `compile` gets the output.
    pub fn source_map_while<E: From<Error> + Send>(
        &self,
        module: &Module,
        compile: impl FnOnce() -> Result<Option<Arc<Binary>>, E> + Send,
    ) -> Result<Option<SourceMap>, E> {
        let functions: Vec<ItemId> = module.definitions().map(|(id, _)| id).collect();
        let mut tracer = self.clone();
        tracer.runner.cancel = self.runner.cancel.child();
        let compile = || {
            let output = compile();
            if !matches!(output, Ok(Some(_))) {
                // There is nothing to map.
                tracer.runner.cancel.cancel();
            }
            output
        };
        let trace = |slice: &&[ItemId]| tracer.trace(module, slice);
        let (output, traced) = parallel::map_beside(compile, &slices(module, &functions), trace);
        let Some(output) = output? else { return Ok(None) };
        Ok(Some(SourceMap::new(module, &output, joined(traced)?)))
    }
}

fn joined(by_slice: Vec<Result<Vec<Trace>, Error>>) -> Result<Vec<Trace>, Error> {
    let mut traces = Vec::new();
    for traced in by_slice {
        traces.extend(traced?);
    }
    Ok(traces)
}

/// Cuts the list into runs that fit in a slice. A function that is larger has one to itself.
fn slices<'a>(module: &Module, functions: &'a [ItemId]) -> Vec<&'a [ItemId]> {
    let mut slices = Vec::new();
    let mut start = 0;
    let mut size = 0;
    for (index, &id) in functions.iter().enumerate() {
        let instructions = instruction_count(module, [id]);
        if index > start && size + instructions > INSTRUCTIONS_PER_SLICE {
            slices.push(&functions[start..index]);
            start = index;
            size = 0;
        }
        size += instructions;
    }
    if start < functions.len() {
        slices.push(&functions[start..]);
    }
    slices
}
