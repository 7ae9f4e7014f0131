use spirv_lens_backend::Pointer;
use spirv_lens_base::{Cancel, Span};
use spirv_lens_llvm::{Namespace, Type};

use crate::{Analysis, Error};

/// What is known of the value under the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// The value with its type, as IR.
    pub signature: String,
    /// What a pointer points to, once the backend has said.
    pub pointee: Option<String>,
    pub storage_class: Option<&'static str>,
}

impl Analysis {
    pub fn hover(&self, offset: u32, cancel: &Cancel) -> Result<Option<Hover>, Error> {
        let Some((pointer, span, ty, name)) = self.value_at(offset) else { return Ok(None) };
        let space = ty.address_space();
        let pointee = match space.map(|_| self.deduced(cancel)) {
            Some(Err(error)) if error.is_cancelled() => return Err(error),
            Some(Ok(deduced)) => deduced.pointees.get(&pointer).map(Type::to_string),
            _ => None,
        };
        let storage_class = space.and_then(|space| self.target().ok()?.storage_class(space));
        Ok(Some(Hover { span, signature: format!("{ty} {name}"), pointee, storage_class }))
    }

    fn value_at(&self, offset: u32) -> Option<(Pointer, Span, Type, String)> {
        let module = &self.document().module;
        let id = module.item_at(offset);
        let (item, offset) = (&module[id], offset - module.start(id));
        if let Some(function) = item.function()
            && let Some((local, span)) = function.local_at(offset)
        {
            let (ty, name) = (module.local_type(function, local).clone(), format!("%{}", function.local(local).name));
            return Some((Pointer { item: id, local: Some(local) }, module.absolute(id, span), ty, name));
        }
        let mut symbols = item.symbol.iter().chain(&item.references);
        let symbol = symbols.find(|symbol| symbol.namespace == Namespace::Global && symbol.span.touches(offset))?;
        let global = module.definition_of(symbol)?;
        let ty = Type::Pointer(module[global].global()?.address_space);
        Some((Pointer { item: global, local: None }, module.absolute(id, symbol.span), ty, symbol.to_string()))
    }
}
