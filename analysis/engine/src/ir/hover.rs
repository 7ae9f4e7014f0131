use spirv_lens_backend::Pointer;
use spirv_lens_base::{Source, Span};
use spirv_lens_llvm::{Namespace, Type};

use super::Ir;
use crate::Hover;

impl Ir<'_> {
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let (pointer, span, ty, name) = self.value_at(offset)?;
        Some(Hover { span, signature: format!("{ty} {name}"), facts: self.pointer_facts(pointer), ..Hover::default() })
    }

    fn pointer_facts(&self, pointer: Pointer) -> Vec<String> {
        let Some(found) = self.pointer_type(pointer, self.state.deduced.peek()) else { return Vec::new() };
        let class = found.storage_class.map(|class| format!(" in storage class {class}")).unwrap_or_default();
        let because = found.evidence.map(|evidence| format!(", because {evidence}")).unwrap_or_default();
        let confirmed = if found.source == Source::Llc { "llc confirms it." } else { "llc has not confirmed it." };
        let line = |span: Span| self.document().text().line(span.start);
        let casts = found.casts.iter().map(|(span, ty)| {
            format!("Line {} uses it as a pointer to `{ty}`, which costs an `OpBitcast`.", line(*span))
        });
        let selects = found.selects.map(|selects| format!("Selects: {selects}."));
        [format!("Points to `{}`{class}{because}. {confirmed}", found.pointee.unwrap_or_default())]
            .into_iter()
            .chain(selects)
            .chain(casts)
            .collect()
    }

    fn value_at(&self, offset: u32) -> Option<(Pointer, Span, Type, String)> {
        let module = self.module;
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
