//! Where a name is defined, and where its type is.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Definition, ItemId, ItemKind, Module, Namespace, Type};

use super::names::{Named, name_at};
use crate::check::Ir;

pub fn definition(ir: Ir, offset: u32) -> Option<Span> {
    let (named, _) = name_at(ir, offset)?;
    match named {
        Named::Symbol(symbol) => Some(head(ir.module, ir.module.definition_of(symbol)?)),
        Named::Local(id, function, local) => {
            let local = function.local(local);
            if local.definition == Definition::Missing {
                return None;
            }
            Some(ir.module.absolute(id, local.span))
        }
    }
}

pub fn type_definition(ir: Ir, offset: u32) -> Option<Span> {
    let module = ir.module;
    let (named, _) = name_at(ir, offset)?;
    // A stack: the last is searched first.
    let mut types: Vec<&Type> = Vec::new();
    match named {
        Named::Local(id, function, local) => {
            if let Some(pointee) = ir.pointees(id).get(local) {
                types.push(&pointee.ty);
            }
            types.push(module.local_type(function, local));
        }
        Named::Symbol(symbol) if symbol.namespace == Namespace::Type => {
            return definition(ir, offset);
        }
        Named::Symbol(symbol) => match &module[module.definition_of(symbol)?].kind {
            ItemKind::Global(global) => types.push(&global.ty),
            ItemKind::Function(function) => types.push(&function.result),
            _ => return None,
        },
    }
    for ty in module.types_within(types) {
        if let Type::Named(name) = ty
            && let Some(id) = module.find(Namespace::Type, name)
        {
            return Some(head(module, id));
        }
    }
    None
}

fn head(module: &Module, id: ItemId) -> Span {
    module.absolute(id, module[id].head())
}
