//! The IR and its output, ready to be run.

use spirv_lens_backend::{Origin, Site, SourceMap};
use spirv_lens_base::{Cancel, Span};
use spirv_lens_execute::{IrModule, Link, Pair, Place, SpirvModule};
use spirv_lens_llvm::{DataLayout, ItemId, Module};
use spirv_lens_spirv::Binary;

use crate::check::ir::Ir;
use crate::error::Error;

pub(crate) struct Sides<'a> {
    pub ir: Ir<'a>,
    pub output: &'a Binary,
    pub original: IrModule<'a>,
    compiled: SpirvModule<'a>,
}

impl<'a> Sides<'a> {
    pub fn new(ir: Ir<'a>, output: &'a Binary) -> Result<Self, Error> {
        let triple = &ir.target()?.triple;
        let major = ir.engine.compiler()?.version.major();
        let layout = DataLayout::of_backend(triple, major);
        let compiled = SpirvModule::new(output);
        let original = IrModule::new(
            ir.module,
            layout,
            triple.pointer_bits() as u16,
            compiled.is_shader(),
            Some(&compiled),
        )
        .for_llvm(major);
        Ok(Self { ir, output, original, compiled })
    }

    /// `None` if the output has no function of that name.
    pub fn pair(&self, id: ItemId, is_traced: bool) -> Option<Pair> {
        let ir = self.original.lower(id, self.ir.pointees(id), is_traced);
        let spirv =
            self.compiled.lower(self.ir.module[id].name()?.as_text()?, Some(&ir), is_traced)?;
        Some(Pair { ir, spirv })
    }

    /// Where each instruction of the output came from. It is exact only for the functions among
    /// these items, since finding out is slow.
    pub fn links(&self, items: Vec<ItemId>, cancel: &Cancel) -> Result<Vec<Option<Link>>, Error> {
        Ok(Self::links_in(&self.source_map(items, cancel)?))
    }

    pub fn source_map(&self, mut items: Vec<ItemId>, cancel: &Cancel) -> Result<SourceMap, Error> {
        items.retain(|&id| self.ir.module[id].is_definition());
        items.sort_unstable();
        items.dedup();
        Ok(self.ir.backend(cancel)?.source_map(self.ir.module, self.output, &items)?)
    }

    pub fn links_in(map: &SourceMap) -> Vec<Option<Link>> {
        let convert = |link: spirv_lens_backend::Link| {
            let place = match link.site {
                Site::Instruction(index) => Place::Instruction(link.item, index as u32),
                Site::Parameter(index) => Place::Parameter(link.item, index as u32),
                Site::Item | Site::Block(_) | Site::End => Place::Item(link.item),
            };
            Link { place, is_exact: link.origin == Origin::Exact }
        };
        map.links.iter().map(|link| link.map(convert)).collect()
    }

    /// `None` for a place in the SPIR-V.
    pub fn span(&self, place: Place) -> Option<Span> {
        Self::span_in(self.ir.module, place)
    }

    pub fn span_in(module: &Module, place: Place) -> Option<Span> {
        Some(match place {
            Place::Item(id) => module.absolute(id, module[id].head()),
            Place::Parameter(id, index) => {
                module.absolute(id, module[id].function()?.parameters.get(index as usize)?.span)
            }
            Place::Instruction(id, index) => {
                module.absolute(id, module[id].function()?.instructions().get(index as usize)?.span)
            }
            Place::Spirv(_) => return None,
        })
    }
}
