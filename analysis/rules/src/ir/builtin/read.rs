//! Which component of a builtin variable a pointer reaches.

use std::fmt;

use spirv_lens_llvm::{Function, Operand};

use super::variable::Variable;
use crate::builtin_variables::{self, Known, Shape};
use crate::ir::Context;

/// What is at `pointer`, if that is a builtin: "offset 16 of WorkgroupSize is `get_local_size(2)`".
pub fn describe_builtin_read(
    context: &Context,
    function: Option<&Function>,
    pointer: &Operand,
) -> Option<String> {
    Some(BuiltinRead::at(context, function, pointer)?.to_string())
}

/// One component of a builtin variable. It displays as [`describe_builtin_read`] words it.
#[doc(hidden)]
pub struct BuiltinRead<'a> {
    /// As the specification spells it: `WorkgroupSize`.
    pub builtin: &'a str,
    /// 0 for a scalar.
    pub component: i64,
    offset: i64,
    is_scalar: bool,
    /// `None` in a shader, and for a builtin that OpenCL has no function for.
    in_opencl: Option<Known>,
}

impl<'a> BuiltinRead<'a> {
    /// `None` unless `pointer` points at the start of a component.
    pub fn at(
        context: &Context<'a>,
        function: Option<&Function>,
        pointer: &Operand,
    ) -> Option<Self> {
        let (variable, offset) = Variable::behind(context, function, pointer)?;
        let offset = offset?;
        let components = variable.components(context)?;
        let component = components.starting_at(offset)?;
        let builtin = variable.name;
        let in_opencl = if context.is_shader() { None } else { builtin_variables::find(builtin) };
        Some(Self { builtin, component, offset, is_scalar: components.count == 1, in_opencl })
    }

    /// The call that reads it in OpenCL C, as in `get_local_size(2)`. `None` in a shader.
    pub fn opencl_call(&self) -> Option<String> {
        Some(self.call_of(self.in_opencl?))
    }

    fn call_of(&self, Known { shape, reader }: Known) -> String {
        match shape {
            Shape::Triple => format!("{reader}({})", self.component),
            Shape::Size | Shape::Uint | Shape::Mask => format!("{reader}()"),
        }
    }
}

impl fmt::Display for BuiltinRead<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { builtin, component, offset, .. } = self;
        let Some(known) = self.in_opencl else {
            if self.is_scalar {
                return write!(f, "this is the builtin {builtin}");
            }
            return write!(f, "offset {offset} of {builtin} is its component {component}");
        };
        let call = self.call_of(known);
        match known.shape {
            Shape::Triple => write!(f, "offset {offset} of {builtin} is `{call}`"),
            Shape::Mask => {
                write!(f, "offset {offset} of {builtin} is component {component} of `{call}`")
            }
            Shape::Size | Shape::Uint => write!(f, "the builtin {builtin} is `{call}`"),
        }
    }
}
