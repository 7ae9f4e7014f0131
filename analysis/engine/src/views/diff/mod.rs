//! The IR beside the SPIR-V that it became.

mod layout;
mod model;

use spirv_lens_backend::{Backend, Derived};
use spirv_lens_base::Cancel;
use spirv_lens_llvm::ItemId;

use self::layout::Layout;
pub(crate) use self::model::declared_feature;
pub use self::model::{Diff, Extent, Pair, Row, RowRole, Section, SectionKind};
use super::place::{Place, function_at, module_with};
use crate::check::{File, Ir, diagnostics_of};
use crate::error::Error;

#[derive(Clone, Copy, Debug, Default)]
pub struct DiffRequest<'a> {
    /// Only this function, and the module-level instructions that it uses. An offset outside
    /// functions means all.
    pub function: Option<Place<'a>>,
    /// Compile only a slice around the function, unless the whole module is compiled already.
    pub may_preview: bool,
    /// If the module does not compile, show what does.
    pub may_be_partial: bool,
}

pub(crate) fn diff(file: &File, request: DiffRequest, cancel: &Cancel) -> Result<Diff, Error> {
    let ir = module_with(file, request.function)?;
    let only = match request.function {
        Some(place) => function_at(ir, place)?,
        None => None,
    };
    if let Some(function) = only
        && request.may_preview
        && !ir.has_verdict()
    {
        let preview = preview(ir, function, cancel)?;
        if !preview.rows.is_empty() {
            return Ok(Diff { diagnostics: diagnostics_of(file.known_reports()), ..preview });
        }
    }
    let diff = of_module(ir, only, request.may_be_partial, cancel)?;
    Ok(Diff { diagnostics: diagnostics_of(file.reports_before_runs(cancel, |_| {})?), ..diff })
}

/// What the whole module compiles to, or `only` one function of that. It has no diagnostics.
pub(crate) fn of_module(
    ir: Ir,
    only: Option<ItemId>,
    may_be_partial: bool,
    cancel: &Cancel,
) -> Result<Diff, Error> {
    let backend = ir.backend(cancel)?;
    let mut whole_map = None;
    if only.is_none() {
        let compile = || Ok::<_, Error>(ir.verdict(cancel)?.output.clone());
        whole_map = backend.source_map_while(ir.module, compile)?;
    }

    let verdict = ir.verdict(cancel)?;
    let original = Derived::original(ir.module);
    let (compiled, output, extent) = if let Some(output) = &verdict.output {
        (&original, output, Extent::Whole)
    } else if may_be_partial
        && let Some(remainder) = &verdict.remainder
        && let Some(output) = &verdict.remainder_output
    {
        (remainder, output, Extent::Remainder)
    } else {
        return Ok(empty(&backend, Extent::Whole));
    };

    let functions: Vec<ItemId> = match only {
        None => compiled.module.definitions().map(|(id, _)| id).collect(),
        Some(id) if extent == Extent::Whole => vec![id],
        Some(id) => {
            Vec::from_iter(ir.module[id].name().and_then(|name| compiled.module.find_global(name)))
        }
    };
    let map = match whole_map {
        Some(map) => map,
        None => backend.source_map(&compiled.module, output, &functions)?,
    };
    let shown = only.is_some().then_some(&functions[..]);
    Ok(Layout { ir, compiled, output, map: &map }.fill(empty(&backend, extent), shown))
}

/// What a slice around one function compiles to. It has no diagnostics.
pub(super) fn preview(ir: Ir, function: ItemId, cancel: &Cancel) -> Result<Diff, Error> {
    let backend = ir.backend(cancel)?;
    let diff = empty(&backend, Extent::Slice);
    let Some((output, map)) = backend.preview(ir.module, function)? else { return Ok(diff) };
    let layout = Layout { ir, compiled: &Derived::original(ir.module), output: &output, map: &map };
    Ok(layout.fill(diff, Some(&[function])))
}

fn empty(backend: &Backend, extent: Extent) -> Diff {
    let mut words = vec![backend.compiler.plain_name()];
    words.extend(backend.flags());
    let invocation = words.join(" ");
    Diff { backend: backend.compiler.to_string(), invocation, extent, ..Diff::default() }
}
