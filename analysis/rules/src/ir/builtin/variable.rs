//! The builtin variables, and which part of one a pointer reaches.

use spirv_lens_base::abbreviate;
use spirv_lens_llvm::{Function, Global, ItemId, Metadata, Module, Operand, Type};
use spirv_lens_spirv::grammar;

use crate::ir::check::code;
use crate::ir::{Check, Context};
use crate::{Claim, Finding};

#[derive(Clone, Copy)]
enum Shape {
    /// Three of `size_t` in a kernel, and of 32 bits in a shader.
    Triple,
    Size,
    Uint,
    Mask,
}

/// Each builtin with its shape and the OpenCL function that reads it.
const VARIABLES: [(&str, Shape, &str); 22] = [
    ("GlobalInvocationId", Shape::Triple, "get_global_id"),
    ("LocalInvocationId", Shape::Triple, "get_local_id"),
    ("WorkgroupId", Shape::Triple, "get_group_id"),
    ("WorkgroupSize", Shape::Triple, "get_local_size"),
    ("NumWorkgroups", Shape::Triple, "get_num_groups"),
    ("GlobalSize", Shape::Triple, "get_global_size"),
    ("GlobalOffset", Shape::Triple, "get_global_offset"),
    ("EnqueuedWorkgroupSize", Shape::Triple, "get_enqueued_local_size"),
    ("GlobalLinearId", Shape::Size, "get_global_linear_id"),
    ("LocalInvocationIndex", Shape::Size, "get_local_linear_id"),
    ("WorkDim", Shape::Uint, "get_work_dim"),
    ("SubgroupSize", Shape::Uint, "get_sub_group_size"),
    ("SubgroupMaxSize", Shape::Uint, "get_max_sub_group_size"),
    ("NumSubgroups", Shape::Uint, "get_num_sub_groups"),
    ("NumEnqueuedSubgroups", Shape::Uint, "get_enqueued_num_sub_groups"),
    ("SubgroupId", Shape::Uint, "get_sub_group_id"),
    ("SubgroupLocalInvocationId", Shape::Uint, "get_sub_group_local_id"),
    ("SubgroupEqMask", Shape::Mask, "get_sub_group_eq_mask"),
    ("SubgroupGeMask", Shape::Mask, "get_sub_group_ge_mask"),
    ("SubgroupGtMask", Shape::Mask, "get_sub_group_gt_mask"),
    ("SubgroupLeMask", Shape::Mask, "get_sub_group_le_mask"),
    ("SubgroupLtMask", Shape::Mask, "get_sub_group_lt_mask"),
];

const BUILT_IN_DECORATION: i64 = 11;

/// Whether the function reads one component of a builtin, and so takes its number.
pub(super) fn takes_dimension(function: &str) -> bool {
    let variable = function.strip_prefix("__spirv_BuiltIn");
    VARIABLES
        .iter()
        .any(|&(name, shape, reader)| matches!(shape, Shape::Triple) && (reader == function || Some(name) == variable))
}

pub(super) struct Variable<'a> {
    pub id: ItemId,
    pub global: &'a Global,
    /// As the specification spells it.
    pub name: &'a str,
}

impl<'a> Variable<'a> {
    pub fn of(module: &'a Module, id: ItemId) -> Option<Self> {
        let global = module[id].global()?;
        let named = module[id].name()?.as_text().and_then(|name| name.strip_prefix("__spirv_BuiltIn"));
        Some(Self { id, global, name: named.or_else(|| decorated_as(module, global))? })
    }

    /// The variable that `pointer` points into, with the offset in bytes if that is a constant.
    pub fn behind(
        context: &Context<'a>,
        function: Option<&Function>,
        pointer: &Operand,
    ) -> Option<(Self, Option<i64>)> {
        let variable = Self::of(context.module, context.module.variable(pointer.root(function))?.0)?;
        Some((variable, context.layout().address(function, pointer).offset))
    }

    /// The type that the environment gives it.
    pub fn required_type(&self, context: &Context) -> Option<Type> {
        let size = Type::Integer(if context.is_shader() { 32 } else { context.target?.triple.pointer_bits() });
        Some(match VARIABLES.iter().find(|entry| entry.0 == self.name)?.1 {
            Shape::Triple => Type::vector(3, size),
            Shape::Size => size,
            Shape::Uint => Type::I32,
            Shape::Mask => Type::vector(4, Type::I32),
        })
    }

    /// The size of one component, and how many there are.
    pub fn components(&self, context: &Context) -> Option<(i64, i64)> {
        let count = if let Type::Vector(vector) = &self.global.ty { vector.length } else { 1 };
        let scalar = Some(self.global.ty.scalar()).filter(|scalar| scalar.is_number())?;
        Some((context.layout().size(scalar)?.cast_signed(), count.cast_signed()))
    }

    /// As in `` WorkgroupSize (`<3 x i64>`) ``.
    pub fn describe(&self) -> String {
        format!("{} ({})", abbreviate(self.name, 80), code(&self.global.ty))
    }

    /// An error in a shader. In a kernel the backend casts the pointer, so only the translator objects.
    pub fn objection(&self, check: &Check, finding: impl FnOnce(Claim) -> Finding) -> Finding {
        let finding = finding(if check.is_shader() { Claim::Refused } else { Claim::Advice })
            .related(check.head(self.id), "the builtin variable");
        if check.is_shader() {
            finding
        } else {
            finding.note("the Khronos translator turns each load into a call, and refuses this")
        }
    }
}

fn decorated_as<'a>(module: &Module, global: &Global) -> Option<&'a str> {
    let attachment = global.attachments.iter().find(|each| each.name == "spirv.Decorations")?;
    let Metadata::Tuple(decorations) = module.resolve_metadata(&attachment.node) else { return None };
    decorations.iter().find_map(|decoration| match module.resolve_metadata(decoration) {
        Metadata::Tuple(fields) => match &**fields {
            [Metadata::Value(kind), Metadata::Value(value)] if kind.integer() == Some(BUILT_IN_DECORATION) => {
                Some(grammar::enumeration("BuiltIn")?.get(value.integer()?.try_into().ok()?)?.name)
            }
            _ => None,
        },
        _ => None,
    })
}

/// What is at `pointer`, if that is a builtin: "offset 16 of WorkgroupSize is `get_local_size(2)`".
pub fn describe_builtin_read(context: &Context, function: Option<&Function>, pointer: &Operand) -> Option<String> {
    let (variable, offset) = Variable::behind(context, function, pointer)?;
    let ((size, count), offset, name) = (variable.components(context)?, offset?, variable.name);
    let component = Some(offset / size).filter(|component| offset % size == 0 && (0..count).contains(component))?;
    let reader = VARIABLES.iter().find(|entry| entry.0 == name).filter(|_| !context.is_shader());
    Some(match reader {
        Some((_, Shape::Triple, reader)) => format!("offset {offset} of {name} is `{reader}({component})`"),
        Some((_, Shape::Mask, reader)) => format!("offset {offset} of {name} is component {component} of `{reader}()`"),
        Some((_, _, reader)) => format!("the builtin {name} is `{reader}()`"),
        None if count == 1 => format!("this is the builtin {name}"),
        None => format!("offset {offset} of {name} is its component {component}"),
    })
}
