//! The elements of `@llvm.used` and `@llvm.compiler.used` that the backend or the linker has dropped.

use rustc_hash::FxHashSet;
use spirv_lens_base::{Diagnostic, Severity, Source};
use spirv_lens_llvm::{Name, Namespace};
use spirv_lens_spirv::{Binary, Op};

use super::unit::Unit;

/// `linked` is what spirv-link has made of all units, if it has succeeded.
pub(super) fn lost_symbols(unit: &Unit, linked: Option<&Binary>) -> Vec<Diagnostic> {
    let Ok(ir) = unit.file.ir_at(0) else { return Vec::new() };
    let Ok(own) = Binary::decode(&unit.bytes) else { return Vec::new() };
    let mut stages = vec![("the backend", defined_names(&own))];
    stages.extend(linked.map(|linked| ("linking", defined_names(linked))));

    let mut found = Vec::new();
    for list in ["llvm.used", "llvm.compiler.used"] {
        let Some(id) = ir.module.find_global(&Name::text(list)) else { continue };
        for element in &ir.module[id].references {
            if element.namespace == Namespace::Global
                && let Some(name) = element.name.as_text()
                && let Some((stage, _)) = stages.iter().find(|(_, names)| !names.contains(name))
            {
                let span = ir.module.absolute(id, element.span);
                let message =
                    format!("`{element}` is listed in `@{list}`, and is gone after {stage}");
                let lost = Diagnostic::new(Severity::Warning, "global/lost-symbol", span, message);
                found.push(lost.found_by(Source::SpirvLink));
            }
        }
    }
    found
}

fn defined_names(binary: &Binary) -> FxHashSet<&str> {
    let symbols =
        binary.instructions.iter().filter(|each| each.is(Op::Function) || each.is(Op::Variable));
    symbols.filter_map(|each| binary.name(each.result?)).collect()
}
