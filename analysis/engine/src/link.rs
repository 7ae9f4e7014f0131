//! Links modules with spirv-link, and puts what goes wrong on the declarations that cause it.
//!
//! The linker stops at its first fault. When it fails, the modules' own linkage decorations give
//! all of them.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Span};
use spirv_lens_llvm::{Name, Namespace};
use spirv_lens_spirv::asm::{Assembly, Inst};
use spirv_lens_spirv::{Binary, Op};

use crate::analysis::View;
use crate::{Analysis, Engine, Error, Program};

/// A module to link.
struct Unit<'a> {
    analysis: &'a Analysis,
    /// What reports call its file.
    file: &'a str,
    bytes: Vec<u8>,
    assembly: Assembly,
}

/// An import or an export.
struct Linked<'a> {
    unit: usize,
    name: &'a str,
    is_import: bool,
    may_repeat: bool,
    ty: String,
}

impl Engine {
    /// The diagnostics for each of the `modules`, which come with the names of their files. `None`
    /// if one has no SPIR-V.
    pub fn link(
        &self,
        modules: &[(&str, &Analysis)],
        cancel: &Cancel,
    ) -> Result<Option<Vec<Vec<Diagnostic>>>, Error> {
        let linker = self.tool(Program::SpirvLink)?;
        let units = modules
            .iter()
            .map(|&(file, analysis)| Unit::new(file, analysis, cancel))
            .collect::<Result<Option<Vec<Unit>>, _>>()?;
        let Some(units) = units else { return Ok(None) };
        let is_program =
            units.iter().any(|unit| unit.assembly.header().any(|each| each.is(Op::EntryPoint)));
        let binaries: Vec<&[u8]> = units.iter().map(|unit| &unit.bytes[..]).collect();
        let linked = self.runner(cancel).link(
            linker,
            &binaries,
            if is_program { &[] } else { &["--create-library"] },
        )?;
        let mut found: Vec<(usize, Diagnostic)> =
            linked.as_ref().err().map(|words| explain(&units, words)).unwrap_or_default();
        let survivors = linked.ok().and_then(|bytes| Binary::decode(&bytes).ok());
        for (index, unit) in units.iter().enumerate() {
            found.extend(
                unit.lost_symbols(survivors.as_ref()).into_iter().map(|each| (index, each)),
            );
        }
        let of_unit = |(index, unit): (usize, &Unit)| {
            found
                .iter()
                .filter(|each| each.0 == index)
                .filter_map(|each| unit.analysis.at_its_level(each.1.clone()))
                .collect()
        };
        Ok(Some(units.iter().enumerate().map(of_unit).collect()))
    }
}

fn explain(units: &[Unit], words: &str) -> Vec<(usize, Diagnostic)> {
    let all: Vec<Linked> =
        units.iter().enumerate().flat_map(|(index, unit)| unit.symbols(index)).collect();
    let exports: FxHashMap<&str, &Linked> =
        all.iter().rev().filter(|each| !each.is_import).map(|each| (each.name, each)).collect();
    let report = |symbol: &Linked| {
        let place = |other: &Linked| {
            format!(
                "{}:{}",
                units[other.unit].file,
                units[other.unit]
                    .analysis
                    .document()
                    .text()
                    .line(units[other.unit].place(other.name).start)
            )
        };
        let (code, message) = match exports.get(symbol.name) {
            None => ("call/unresolved-import", format!("no module defines `{}`", symbol.name)),
            Some(export) if symbol.is_import && export.ty != symbol.ty => (
                "call/mismatched-import",
                format!(
                    "`{}` is imported as `{}`, and {} defines it as `{}`",
                    symbol.name,
                    symbol.ty,
                    place(export),
                    export.ty
                ),
            ),
            Some(export)
                if !symbol.is_import && !symbol.may_repeat && export.unit != symbol.unit =>
            {
                (
                    "call/mismatched-import",
                    format!("`{}` is defined at {} too", symbol.name, place(export)),
                )
            }
            _ => return None,
        };
        let mut diagnostic =
            Diagnostic::error(code, units[symbol.unit].place(symbol.name), message)
                .found_by(Source::SpirvLink);
        diagnostic
            .notes
            .extend(words.contains(&format!("\"{}\"", symbol.name)).then(|| words.to_owned()));
        Some((symbol.unit, diagnostic))
    };
    let mut found: Vec<_> = all.iter().filter_map(report).collect();
    if found.iter().all(|(_, each)| each.notes.is_empty()) {
        let named = all.iter().find(|symbol| words.contains(&format!("\"{}\"", symbol.name)));
        let (unit, span) = named.map_or((0, Span::default()), |symbol| {
            (symbol.unit, units[symbol.unit].place(symbol.name))
        });
        found.push((
            unit,
            Diagnostic::error("backend/link", span, "the modules cannot be linked")
                .note(words)
                .found_by(Source::SpirvLink),
        ));
    }
    found
}

impl<'a> Unit<'a> {
    fn new(file: &'a str, analysis: &'a Analysis, cancel: &Cancel) -> Result<Option<Self>, Error> {
        let unit = |bytes: Vec<u8>, assembly: Assembly| Self { analysis, file, bytes, assembly };
        Ok(match analysis.part_at(0).view() {
            View::Asm(asm) => {
                asm.validation(cancel)?.binary.clone().map(|bytes| unit(bytes, asm.module.clone()))
            }
            View::Ir(ir) => ir.backend(cancel)?.binary(ir.module)?.and_then(|bytes| {
                let assembly = Assembly::parse(&Binary::decode(&bytes).ok()?.disassemble());
                Some(unit(bytes, assembly))
            }),
        })
    }

    fn decorations(&self, name: &str) -> impl Iterator<Item = Inst<'_>> {
        self.assembly
            .header()
            .filter(move |each| each.is(Op::Decorate) && each.enumerant(1) == Some(name))
    }

    /// A builtin variable is imported from the driver, and not from a module.
    fn symbols(&self, unit: usize) -> Vec<Linked<'_>> {
        let builtins: FxHashSet<_> =
            self.decorations("BuiltIn").filter_map(|each| each.input(0)?.key()).collect();
        self.decorations("LinkageAttributes")
            .filter_map(|decoration| {
                let target = decoration
                    .input(0)
                    .filter(|target| target.key().is_some_and(|key| !builtins.contains(&key)))?;
                let (ty, linkage) = (
                    if target.is(Op::Function) { target.input(1) } else { target.ty() }?.spelled(),
                    decoration.enumerant(3)?,
                );
                Some(Linked {
                    unit,
                    name: decoration.string(2)?,
                    is_import: linkage == "Import",
                    may_repeat: linkage != "Export",
                    ty,
                })
            })
            .collect()
    }

    /// Where the file declares the symbol.
    fn place(&self, name: &str) -> Span {
        let span = match self.analysis.part_at(0).view() {
            View::Ir(ir) => ir
                .module
                .find_global(&Name::text(name))
                .map(|id| ir.module.absolute(id, ir.module[id].head())),
            View::Asm(_) => self
                .decorations("LinkageAttributes")
                .find(|each| each.string(2) == Some(name))
                .and_then(|each| Some(each.input(0)?.head())),
        };
        span.unwrap_or_default()
    }

    /// The elements of `@llvm.used` and `@llvm.compiler.used` that the backend or the linker has
    /// dropped.
    fn lost_symbols(&self, linked: Option<&Binary>) -> Vec<Diagnostic> {
        let (View::Ir(ir), Ok(own)) =
            (self.analysis.part_at(0).view(), Binary::decode(&self.bytes))
        else {
            return Vec::new();
        };
        let defined = |binary: &Binary| -> FxHashSet<String> {
            let symbols = binary
                .instructions
                .iter()
                .filter(|each| each.is(Op::Function) || each.is(Op::Variable));
            symbols.filter_map(|each| Some(binary.name(each.result?)?.to_owned())).collect()
        };
        let stages = [("the backend", Some(defined(&own))), ("linking", linked.map(defined))];
        let lists = ["llvm.used", "llvm.compiler.used"]
            .into_iter()
            .filter_map(|list| Some((list, ir.module.find_global(&Name::text(list))?)));
        let elements = lists.flat_map(|(list, id)| {
            ir.module[id].references.iter().map(move |element| (list, id, element))
        });
        elements
            .filter(|(.., element)| element.namespace == Namespace::Global)
            .filter_map(|(list, id, element)| {
                let name = element.name.as_text()?;
                let (stage, _) = stages.iter().find(|(_, symbols)| {
                    symbols.as_ref().is_some_and(|symbols| !symbols.contains(name))
                })?;
                let message =
                    format!("`{element}` is listed in `@{list}`, and is gone after {stage}");
                Some(
                    Diagnostic::new(
                        Severity::Warning,
                        "global/lost-symbol",
                        ir.module.absolute(id, element.span),
                        message,
                    )
                    .found_by(Source::SpirvLink),
                )
            })
            .collect()
    }
}
