//! Links modules with spirv-link, and puts what goes wrong on the declarations that cause it.
//!
//! The linker stops at its first fault. When it fails, the modules' own linkage decorations give
//! all of them.

mod lost;
mod unit;

use rustc_hash::FxHashMap;
use spirv_lens_backend::{LinkFailure, Program};
use spirv_lens_base::{Cancel, Diagnostic, Source, Span};
use spirv_lens_spirv::Binary;

use self::unit::{Linkage, Symbol, Unit};
use crate::check::{File, at_its_level};
use crate::error::Error;
use crate::project::Engine;

/// The diagnostics for each of the `files`, which come with their names. `None` if one has no SPIR-V.
pub(crate) fn link(
    engine: &Engine,
    files: &[(&str, &File)],
    cancel: &Cancel,
) -> Result<Option<Vec<Vec<Diagnostic>>>, Error> {
    let linker = engine.tool(Program::SpirvLink)?;
    let mut units = Vec::new();
    for &(name, file) in files {
        let Some(unit) = Unit::new(name, file, cancel)? else { return Ok(None) };
        units.push(unit);
    }
    let is_program = units.iter().any(|unit| unit.has_entry_point);
    let flags: &[&str] = if is_program { &[] } else { &["--create-library"] };
    let binaries: Vec<&[u8]> = units.iter().map(|unit| &unit.bytes[..]).collect();

    let mut found = vec![Vec::new(); units.len()];
    let mut linked = None;
    match engine.runner(cancel).link_modules(linker, &binaries, flags)? {
        Ok(bytes) => linked = Binary::decode(&bytes).ok(),
        Err(failure) => found = explain(&units, &failure),
    }
    let mut shown = Vec::new();
    for (unit, mut found) in units.iter().zip(found) {
        found.extend(lost::lost_symbols(unit, linked.as_ref()));
        let at_its_level = |each| at_its_level(unit.file.subject(), each);
        shown.push(found.into_iter().filter_map(at_its_level).collect());
    }
    Ok(Some(shown))
}

/// A symbol, with the index of its unit.
type Placed<'a> = (usize, &'a Symbol);

/// The errors of each unit.
fn explain(units: &[Unit], failure: &LinkFailure) -> Vec<Vec<Diagnostic>> {
    let mut symbols: Vec<Placed> = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        symbols.extend(unit.symbols.iter().map(|symbol| (index, symbol)));
    }
    let mut first_exports: FxHashMap<&str, Placed> = FxHashMap::default();
    for &(unit, symbol) in &symbols {
        if symbol.linkage != Linkage::Import {
            first_exports.entry(&symbol.name).or_insert((unit, symbol));
        }
    }

    let mut found = vec![Vec::new(); units.len()];
    let mut is_explained = false;
    for &(unit, symbol) in &symbols {
        let export = first_exports.get(symbol.name.as_str()).copied();
        let Some(mut diagnostic) = clash(units, (unit, symbol), export) else { continue };
        if failure.symbols.contains(&symbol.name) {
            diagnostic.notes.push(failure.words.clone());
            is_explained = true;
        }
        found[unit].push(diagnostic);
    }
    if !is_explained {
        let named = symbols.iter().find(|(_, symbol)| failure.symbols.contains(&symbol.name));
        let (unit, span) = match named {
            Some(&(unit, symbol)) => (unit, units[unit].place(&symbol.name)),
            None => (0, Span::default()),
        };
        let diagnostic = Diagnostic::error("backend/link", span, "the modules cannot be linked");
        found[unit].push(diagnostic.note(&failure.words).found_by(Source::SpirvLink));
    }
    found
}

/// What is wrong with a symbol, given the first `export` of its name.
fn clash(units: &[Unit], (unit, symbol): Placed, export: Option<Placed>) -> Option<Diagnostic> {
    let name = &symbol.name;
    let error = |code, message| {
        Some(Diagnostic::error(code, units[unit].place(name), message).found_by(Source::SpirvLink))
    };
    let Some((exporter, export)) = export else {
        return error("call/unresolved-import", format!("no module defines `{name}`"));
    };
    let there = units[exporter].file_and_line(name);
    let message = match symbol.linkage {
        Linkage::Import if export.ty != symbol.ty => format!(
            "`{name}` is imported as `{}`, and {there} defines it as `{}`",
            symbol.ty, export.ty
        ),
        Linkage::Export if exporter != unit => format!("`{name}` is defined at {there} too"),
        _ => return None,
    };
    error("call/mismatched-import", message)
}
