//! What each pointer points to.

use spirv_lens_backend::Pointer;
use spirv_lens_base::{AddressSpace, Cancel, Source, Span};
use spirv_lens_llvm::{Definition, Name, Type};

use crate::{Analysis, Error};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PointerType {
    /// `None` for a global variable.
    pub function: Option<String>,
    /// With its sigil.
    pub value: String,
    /// Where it is defined.
    pub span: Span,
    /// As LLVM prints it.
    pub pointee: String,
    pub address_space: AddressSpace,
    pub storage_class: Option<&'static str>,
    pub source: Source,
}

impl Analysis {
    /// Every pointer that has a name, in the order of the text.
    pub fn pointer_types(&self, cancel: &Cancel) -> Result<Vec<PointerType>, Error> {
        let deduced = self.deduced(cancel)?;
        let mut types: Vec<PointerType> =
            deduced.pointees.iter().filter_map(|(&pointer, pointee)| self.pointer_type(pointer, pointee)).collect();
        types.sort_unstable_by_key(|each| each.span);
        Ok(types)
    }

    pub(crate) fn pointer_type(&self, pointer: Pointer, pointee: &Type) -> Option<PointerType> {
        let module = &self.document().module;
        let item = &module[pointer.item];
        let (function, value, span, address_space) = match pointer.local.zip(item.function()) {
            Some((id, function)) => {
                let local = function.local(id);
                let span = match local.definition {
                    Definition::Parameter(index) if local.span.is_empty() => function.parameters[index as usize].span,
                    _ => local.span,
                };
                let space = module.resolve(module.local_type(function, id)).address_space()?;
                (item.name().map(Name::bare), format!("%{}", local.name), span, space)
            }
            None => (None, item.symbol.as_ref()?.to_string(), item.head(), item.global()?.address_space),
        };
        Some(PointerType {
            function,
            value,
            span: module.absolute(pointer.item, span),
            pointee: pointee.to_string(),
            address_space,
            storage_class: self.target().ok()?.storage_class(address_space),
            source: Source::Llc,
        })
    }
}
