//! How the function that is run gets its arguments, and what the user calls them.

use spirv_lens_spirv::{Op, ReadInst};

use super::types::Parts;
use super::{Inst, Lowering};
use crate::code::{Key, Parameter, Port, Scalar, Shape};

pub(super) fn describe<'a>(
    lowering: &Lowering<'a>,
    function: Inst<'a>,
    is_entry_point: bool,
) -> (Vec<Parameter>, Shape) {
    let shape_of =
        |ty: Inst<'a>| lowering.types.flat(ty).map(|flat| flat.shape.clone()).unwrap_or_default();
    let mut parameters = Vec::new();
    for (index, parameter) in (0..).zip(parameters_of(function)) {
        let Some(ty) = parameter.ty() else { continue };
        let (key, name) = (Key::Argument(index), lowering.module.name(parameter));
        parameters.push(match ty.op() {
            Some(Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeEvent) => {
                Parameter::Opaque
            }
            _ if is_entry_point && ty.storage_class() == Some("Workgroup") => Parameter::Local,
            _ if ty.storage_class().is_some() => {
                lowering.add_port(key, name, ty.pointee().unwrap_or(ty), true);
                Parameter::Buffer
            }
            _ => {
                lowering.add_port(key, name, ty, false);
                Parameter::Value { shape: shape_of(ty), is_signed: false }
            }
        });
    }
    let Some(result) = function.ty() else { return (parameters, Shape::default()) };
    lowering.add_port(Key::Result, None, result, true);
    (parameters, shape_of(result))
}

pub(super) fn parameters_of(function: Inst<'_>) -> impl Iterator<Item = Inst<'_>> {
    function
        .rest_of_function()
        .take_while(|inst| !inst.is(Op::Label))
        .filter(|inst| inst.is(Op::FunctionParameter))
}

impl<'a> Lowering<'a> {
    /// A block that holds only an array is described by the elements of that.
    pub(super) fn add_port(&self, key: Key, name: Option<&str>, ty: Inst<'a>, is_array: bool) {
        let Ok(layout) = self.types.layout(ty) else {
            return self.add_bytes_port(key, name, is_array);
        };
        match layout.parts {
            Parts::Members(ref members)
                if layout.size == 0
                    && let [(array, 0)] = members[..] =>
            {
                self.add_port(key, name, array, is_array);
            }
            // One that has no end, or is too large to be a single value.
            Parts::Elements { element, stride, length }
                if length.is_none() || self.types.flat(ty).is_err() =>
            {
                self.add_port_of(key, name, element, stride, true);
            }
            _ => self.add_port_of(key, name, ty, layout.size, is_array),
        }
    }

    /// `stride` is the distance between two values of the type `element`.
    fn add_port_of(
        &self,
        key: Key,
        name: Option<&str>,
        element: Inst<'a>,
        stride: u64,
        is_array: bool,
    ) {
        let Ok(flat) = self.types.flat(element) else {
            return self.add_bytes_port(key, name, is_array);
        };
        self.tables.borrow_mut().add_port(Port {
            key,
            name: name.map(str::to_owned),
            type_name: element.spelled_as_ir(),
            element: Shape { size: stride, ..flat.shape.clone() },
            outline: self.types.outline(element),
            is_array,
        });
    }

    /// For a type that has no model.
    fn add_bytes_port(&self, key: Key, name: Option<&str>, is_array: bool) {
        self.tables.borrow_mut().add_port(Port {
            key,
            name: name.map(str::to_owned),
            type_name: Scalar::I8.to_string(),
            element: Shape::of(Scalar::I8),
            outline: None,
            is_array,
        });
    }
}
