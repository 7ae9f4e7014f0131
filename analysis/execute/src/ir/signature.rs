//! How the function that is run gets its arguments, and what the user calls them.

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::view::Node;
use spirv_lens_llvm::{CType, ItemId, Name, Namespace, Type};

use super::Lowering;
use crate::code::{Key, Parameter, Port, Scalar, Shape};

pub(super) fn describe(
    lowering: &Lowering,
    id: ItemId,
    pointees: &Pointees,
) -> (Vec<Parameter>, Shape) {
    let module = lowering.module;
    let Some(function) = module[id].function() else { return Default::default() };
    let attributes = module.view(id).function_attributes().unwrap_or_default();
    let shape_of =
        |ty: &Type| lowering.types.flat(ty).map(|flat| flat.shape.clone()).unwrap_or_default();

    let mut parameters = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        let key = Key::Argument(index as u32);
        let name = function.local(parameter.local).name.as_text().map(str::to_owned);
        parameters.push(match module.resolve(&parameter.ty) {
            Type::Target(_) => Parameter::Opaque,
            Type::Pointer(AddressSpace::WORKGROUP) if module.is_entry_point(function) => {
                Parameter::Local
            }
            Type::Pointer(_) => {
                let stated = parameter.pointee.as_ref().map(|attribute| attribute.ty.clone());
                let deduced = || pointees.get(parameter.local).map(|pointee| pointee.ty.untyped());
                let element =
                    stated.or_else(|| declared_pointee(lowering, id, index)).or_else(deduced);
                lowering.add_port(key, name, &element.unwrap_or(Type::I8), true);
                Parameter::Buffer
            }
            ty => {
                lowering.add_port(key, name, ty, false);
                let is_signed =
                    attributes.parameters.get(index).is_some_and(|each| each.has("signext"));
                Parameter::Value { shape: shape_of(ty), is_signed }
            }
        });
    }
    lowering.add_port(Key::Result, None, &function.result, true);
    (parameters, shape_of(&function.result))
}

/// What clang says that a kernel's parameter points to.
fn declared_pointee(lowering: &Lowering, id: ItemId, index: usize) -> Option<Type> {
    let view = lowering.module.view(id);
    let list = view.attached(&view.item.function()?.attachments, "kernel_arg_base_type")?;
    let (_, Node::Tuple(names)) = view.resolve(&list)? else { return None };
    let Node::Text(name) = names.get(index)? else { return None };
    let name = name.strip_suffix('*')?;
    if let Some((element, rest)) = name.split_once(" __attribute__((ext_vector_type(") {
        return Some(Type::vector(
            rest.trim_end_matches(')').parse().ok()?,
            CType::scalar(element)?.lowered()?,
        ));
    }
    if let Some(scalar) = CType::scalar(name) {
        return scalar.lowered();
    }
    let name = Name::text(&format!("struct.{}", name.trim_start_matches("struct ")));
    lowering.module.find(Namespace::Type, &name)?;
    Some(Type::named(name))
}

impl Lowering<'_> {
    pub(super) fn add_buffer_port(&self, key: Key, name: Option<String>, contents: &Type) {
        if let Type::Array(array) = self.module.resolve(contents)
            && array.length == 0
            && let Ok(flat) = self.types.flat(&array.element)
            && let Ok(size) = self.types.stride(&array.element)
        {
            let element = Shape { size, ..flat.shape.clone() };
            let type_name = array.element.to_string();
            let port = Port { key, name, type_name, element, outline: None, is_array: true };
            return self.tables.borrow_mut().add_port(port);
        }
        self.add_port(key, name, contents, false);
    }

    /// An array that is too large to be one element is described by its own elements.
    pub(super) fn add_port(&self, key: Key, name: Option<String>, ty: &Type, is_array: bool) {
        if let Type::Array(array) = self.module.resolve(ty)
            && self.types.size(ty).is_ok()
            && (array.length == 0 || self.types.flat(ty).is_err())
        {
            return self.add_port(key, name, &array.element, true);
        }
        let (element, type_name) = match self.types.flat(ty) {
            Ok(flat) => (flat.shape.clone(), ty.to_string()),
            Err(_) => (Shape::of(Scalar::I8), Type::I8.to_string()),
        };
        self.tables.borrow_mut().add_port(Port {
            key,
            name,
            type_name,
            element,
            is_array,
            outline: None,
        });
    }
}
