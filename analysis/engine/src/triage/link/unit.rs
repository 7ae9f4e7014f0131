//! A module to link, with what it imports and exports.

use rustc_hash::FxHashSet;
use spirv_lens_base::{Cancel, Span};
use spirv_lens_llvm::Name;
use spirv_lens_spirv::asm::Assembly;
use spirv_lens_spirv::{Binary, Op, ReadInst, ReadModule};

use crate::check::{File, View};
use crate::error::Error;

pub(super) struct Unit<'a> {
    pub file: &'a File,
    /// What reports call the file.
    name: &'a str,
    pub bytes: Vec<u8>,
    pub symbols: Vec<Symbol>,
    pub has_entry_point: bool,
}

/// An import or an export.
pub(super) struct Symbol {
    pub name: String,
    pub linkage: Linkage,
    /// Written out in full.
    pub ty: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Linkage {
    Import,
    Export,
    /// An export that several modules may have, as with `LinkOnceODR`.
    Shared,
}

impl<'a> Unit<'a> {
    /// `None` if the file has no SPIR-V.
    pub fn new(name: &'a str, file: &'a File, cancel: &Cancel) -> Result<Option<Self>, Error> {
        match file.first_part().view() {
            View::Asm(asm) => {
                let Some(bytes) = asm.validation(cancel)?.binary.clone() else { return Ok(None) };
                Ok(Some(Self::of(name, file, bytes, asm.module)))
            }
            View::Ir(ir) => {
                let Some(bytes) = ir.backend(cancel)?.binary(ir.module)? else { return Ok(None) };
                let Ok(binary) = Binary::decode(&bytes) else { return Ok(None) };
                Ok(Some(Self::of(name, file, bytes, &binary)))
            }
        }
    }

    fn of(name: &'a str, file: &'a File, bytes: Vec<u8>, module: &impl ReadModule) -> Self {
        let has_entry_point = module
            .header()
            .any(|each| each.is(Op::EntryPoint) || each.is(Op::ConditionalEntryPointINTEL));
        Self { file, name, bytes, symbols: symbols(module), has_entry_point }
    }

    /// Where the file declares a symbol.
    pub fn place(&self, symbol: &str) -> Span {
        let span = match self.file.first_part().view() {
            View::Ir(ir) => {
                let id = ir.module.find_global(&Name::text(symbol));
                id.map(|id| ir.module.absolute(id, ir.module[id].head()))
            }
            View::Asm(asm) => place_in_assembly(asm.module, symbol),
        };
        span.unwrap_or_default()
    }

    /// The same as in `a.ll:12`.
    pub fn file_and_line(&self, symbol: &str) -> String {
        format!("{}:{}", self.name, self.file.subject().line_of(self.place(symbol)))
    }
}

fn symbols(module: &impl ReadModule) -> Vec<Symbol> {
    // A builtin variable is imported from the driver, and not from a module.
    let builtins = module.decorations().filter(|each| each.name == "BuiltIn");
    let builtins: FxHashSet<_> = builtins.map(|each| each.target.result_id()).collect();
    let mut symbols = Vec::new();
    for decoration in module.decorations().filter(|each| each.name == "LinkageAttributes") {
        let target = decoration.target;
        if builtins.contains(&target.result_id()) {
            continue;
        }
        let linkage = match decoration.enumerant(1) {
            Some("Import") => Linkage::Import,
            Some("Export") => Linkage::Export,
            Some(_) => Linkage::Shared,
            None => continue,
        };
        let ty = if target.is(Op::Function) { target.input(1) } else { target.ty() };
        if let Some(ty) = ty
            && let Some(name) = decoration.string(0)
        {
            symbols.push(Symbol { name: name.into_owned(), linkage, ty: ty.spelled() });
        }
    }
    symbols
}

fn place_in_assembly(module: &Assembly, symbol: &str) -> Option<Span> {
    let mut linkages = module.decorations().filter(|each| each.name == "LinkageAttributes");
    Some(linkages.find(|each| each.string(0).as_deref() == Some(symbol))?.target.head())
}
