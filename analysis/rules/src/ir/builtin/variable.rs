//! The builtin variables, and which part of one a pointer reaches.

use spirv_lens_base::abbreviate;
use spirv_lens_llvm::{Function, Global, ItemId, Metadata, Module, Operand, Type};
use spirv_lens_spirv::grammar;

use crate::builtin_variables::{self, Shape};
use crate::ir::{Check, Context};
use crate::wording::code;
use crate::{Claim, Finding};

const BUILT_IN_DECORATION: i64 = 11;

pub(super) struct Variable<'a> {
    pub id: ItemId,
    pub global: &'a Global,
    /// As the specification spells it.
    pub name: &'a str,
}

impl<'a> Variable<'a> {
    pub fn of(module: &'a Module, id: ItemId) -> Option<Self> {
        let global = module[id].global()?;
        let named =
            module[id].name()?.as_text().and_then(|name| name.strip_prefix("__spirv_BuiltIn"));
        Some(Self { id, global, name: named.or_else(|| decorated_as(module, global))? })
    }

    /// The variable that `pointer` points into, with the offset in bytes if that is a constant.
    pub fn behind(
        context: &Context<'a>,
        function: Option<&Function>,
        pointer: &Operand,
    ) -> Option<(Self, Option<i64>)> {
        let variable =
            Self::of(context.module, context.module.variable(pointer.root(function))?.0)?;
        Some((variable, context.layout().address(function, pointer).offset))
    }

    /// The type that the environment gives it.
    pub fn required_type(&self, context: &Context) -> Option<Type> {
        let size = Type::Integer(if context.is_shader() {
            32
        } else {
            context.target?.triple.pointer_bits()
        });
        Some(match builtin_variables::find(self.name)?.shape {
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

    /// An error in a shader. In a kernel the backend casts the pointer, so only the translator
    /// objects.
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
    let Metadata::Tuple(decorations) = module.resolve_metadata(&attachment.node) else {
        return None;
    };
    decorations.iter().find_map(|decoration| match module.resolve_metadata(decoration) {
        Metadata::Tuple(fields) => match &**fields {
            [Metadata::Value(kind), Metadata::Value(value)]
                if kind.integer() == Some(BUILT_IN_DECORATION) =>
            {
                Some(grammar::enumeration("BuiltIn")?.get(value.integer()?.try_into().ok()?)?.name)
            }
            _ => None,
        },
        _ => None,
    })
}
