//! What each pointer of a module of IR points to.

use spirv_lens_backend::Pointer;
use spirv_lens_base::{AddressSpace, Cancel, Source};
use spirv_lens_llvm::deduce::Object;
use spirv_lens_llvm::{Definition, ItemId, LocalId, Name, Operand, Type, Value};
use spirv_lens_rules::ir::describe_builtin_read;

use super::ValueType;
use super::evidence::{evidence, of_object, other_use_in_shader};
use super::selection::selects;
use crate::check::Ir;
use crate::error::Error;

/// In the order of the text. Our own deduction fills in where the backend says nothing.
pub(super) fn pointer_types(ir: Ir, cancel: &Cancel) -> Result<Vec<ValueType>, Error> {
    ir.target()?;
    let deduced = match ir.deduced(cancel) {
        Ok(deduced) => deduced,
        Err(error) if error.means_no_backend() => Default::default(),
        Err(error) => return Err(error),
    };
    let mut types = Vec::new();
    let mut add = |pointer| types.extend(pointer_type(ir, pointer, deduced.pointees.get(&pointer)));
    for (item, _) in ir.module.items() {
        add(Pointer { item, local: None });
        for &(local, _) in ir.pointees(item).iter() {
            add(Pointer { item, local: Some(local) });
        }
    }
    types.sort_unstable_by_key(|each| each.span);
    Ok(types)
}

/// The pointee as far as is known without asking the backend now.
pub(crate) fn known_pointee(ir: Ir, pointer: Pointer) -> Option<Type> {
    if object(ir, pointer).is_some() {
        return None;
    }
    let ours = own_pointee(ir, pointer)?;
    Some(prefetched_pointee(ir, pointer, &ours).unwrap_or(ours))
}

/// All about a pointer, as far as is known without asking the backend now.
pub(crate) fn known_pointer_type(ir: Ir, pointer: Pointer) -> Option<ValueType> {
    let ours = own_pointee(ir, pointer)?;
    pointer_type(ir, pointer, prefetched_pointee(ir, pointer, &ours).as_ref())
}

fn own_pointee(ir: Ir, pointer: Pointer) -> Option<Type> {
    match pointer.local {
        Some(local) => Some(ir.pointees(pointer.item).get(local)?.ty.untyped()),
        None => Some(ir.module[pointer.item].global()?.ty.clone()),
    }
}

fn object(ir: Ir<'_>, pointer: Pointer) -> Option<&Object> {
    ir.pointees(pointer.item).object(pointer.local?)
}

fn prefetched_pointee(ir: Ir, pointer: Pointer, ours: &Type) -> Option<Type> {
    let prefetched = ir.prefetched().covering(pointer.item)?;
    let theirs = prefetched.deduced.pointees.get(&pointer)?;
    // Where a slice disagrees with us, it may have missed a call.
    let is_slice = prefetched.function.is_some();
    if is_slice && theirs != ours {
        return None;
    }
    Some(theirs.clone())
}

/// `theirs` is the pointee that the backend has deduced, if it has.
fn pointer_type(ir: Ir, pointer: Pointer, theirs: Option<&Type>) -> Option<ValueType> {
    let ours = own_pointee(ir, pointer)?;
    let mut found = match pointer.local {
        Some(local) => of_local(ir, pointer.item, local)?,
        None => of_global(ir, pointer.item)?,
    };
    if let Some(object) = object(ir, pointer)
        && matches!(theirs, None | Some(Type::Target(_)))
    {
        found.evidence = of_object(ir, pointer.item, object);
        found.storage_class = None;
        found.casts.clear();
        if let Some(theirs) = theirs {
            found.ty = theirs.to_string();
            found.source = Source::Llc;
        }
        return Some(found);
    }
    found.pointee = Some(theirs.unwrap_or(&ours).to_string());
    if let Some(theirs) = theirs {
        found.source = Source::Llc;
        if *theirs != ours {
            // Our reasons are for another type.
            found.evidence = None;
            found.casts.clear();
        }
    }
    Some(found)
}

fn of_global(ir: Ir, id: ItemId) -> Option<ValueType> {
    let global = ir.module[id].global()?;
    let symbol = ir.module[id].symbol.as_ref()?;
    let mut found = in_address_space(ir, global.address_space)?;
    found.value = symbol.to_string();
    found.span = ir.module.absolute(id, symbol.span);
    found.evidence = Some("that is the variable's type".to_owned());
    if global.ty.is_number() {
        let value = Value::Global(symbol.name.clone());
        let itself = Operand { ty: Type::Unknown, value, span: symbol.span, start: 0 };
        found.selects = describe_builtin_read(&ir.context(), None, &itself);
    }
    Some(found)
}

fn of_local(ir: Ir, id: ItemId, local: LocalId) -> Option<ValueType> {
    let function = ir.module[id].function()?;
    let named = function.local(local);
    let span = match named.definition {
        Definition::Parameter(index) if named.span.is_empty() => {
            function.parameters[index as usize].span
        }
        _ => named.span,
    };
    let pointee = ir.pointees(id).get(local)?;
    let mut evidence = evidence(ir, id, function, local, pointee);
    let mut casts = Vec::new();
    let mut others = ir.pointees(id).disagreements_about(local);
    if !ir.context().is_shader() {
        for other in others {
            let user = &function.instructions()[other.instruction as usize];
            casts.push((ir.module.absolute(id, user.span), other.wanted.to_string()));
        }
    } else if let Some(other) = others.next() {
        evidence += "; ";
        evidence += &other_use_in_shader(ir, id, function, pointee, other);
    }
    Some(ValueType {
        function: ir.module[id].name().map(Name::bare),
        value: format!("%{}", named.name),
        span: ir.module.absolute(id, span),
        evidence: Some(evidence),
        casts,
        selects: selects(ir, id, &Operand::of_local(local)),
        ..in_address_space(ir, ir.module.local_type(function, local).address_space()?)?
    })
}

fn in_address_space(ir: Ir, space: AddressSpace) -> Option<ValueType> {
    Some(ValueType {
        ty: Type::Pointer(space).to_string(),
        storage_class: ir.target().ok()?.storage_class(space),
        source: Source::BuiltIn,
        ..ValueType::default()
    })
}
