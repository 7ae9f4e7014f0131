//! The builtin variables of a module.

use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::{Function, Global, ItemId, Metadata, Module, Operand, Type};
use spirv_lens_spirv::grammar;

use crate::builtin_variables::{self, Shape};
use crate::ir::{Check, Context, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

const BUILT_IN_DECORATION: i64 = 11;

pub(super) struct Variable<'a> {
    pub id: ItemId,
    pub global: &'a Global,
    /// As the specification spells it.
    pub name: &'a str,
}

/// The components of a vector, or a scalar as its own only one.
#[derive(Clone, Copy)]
pub(super) struct Components {
    /// Of each, in bytes.
    pub size: i64,
    pub count: i64,
}

impl<'a> Variable<'a> {
    /// A global is a builtin by its name, as `@__spirv_BuiltInWorkDim` is, or by a decoration.
    pub fn of(module: &'a Module, id: ItemId) -> Option<Self> {
        let global = module[id].global()?;
        let symbol = module[id].name()?.as_text().unwrap_or_default();
        let name = match symbol.strip_prefix("__spirv_BuiltIn") {
            Some(name) => name,
            None => decorated_as(module, global)?,
        };
        Some(Self { id, global, name })
    }

    /// The variable that `pointer` points into, with the offset in bytes if that is a constant.
    pub fn behind(
        context: &Context<'a>,
        function: Option<&Function>,
        pointer: &Operand,
    ) -> Option<(Self, Option<i64>)> {
        let (id, _) = context.module.variable(pointer.root(function))?;
        let variable = Self::of(context.module, id)?;
        Some((variable, context.layout().address(function, pointer).offset))
    }

    /// The type that the environment gives it.
    pub fn required_type(&self, context: &Context) -> Option<Type> {
        let bits = if context.is_shader() { 32 } else { context.target?.triple.pointer_bits() };
        let size = Type::Integer(bits);
        Some(match builtin_variables::find(self.name)?.shape {
            Shape::Triple => Type::vector(3, size),
            Shape::Size => size,
            Shape::Uint => Type::I32,
            Shape::Mask => Type::vector(4, Type::I32),
        })
    }

    /// `None` unless it is declared as a number or a vector of numbers.
    pub fn components(&self, context: &Context) -> Option<Components> {
        let scalar = self.global.ty.scalar();
        if !scalar.is_number() {
            return None;
        }
        let size = context.layout().size(scalar)?;
        let count = if let Type::Vector(vector) = &self.global.ty { vector.length } else { 1 };
        Some(Components { size: size.cast_signed(), count: count.cast_signed() })
    }

    /// As in `` WorkgroupSize (`<3 x i64>`) ``.
    pub fn describe(&self) -> String {
        format!("{} ({})", abbreviate(self.name, 80), code(&self.global.ty))
    }

    /// An error in a shader. In a kernel the backend casts the pointer, so only the translator
    /// objects.
    pub fn misuse(&self, check: &Check, rule: &Rule, span: Span, message: String) -> Finding {
        let finding = if check.is_shader() {
            rule.finding(Claim::Refused, span, message)
        } else {
            rule.finding(Claim::Advice, span, message)
                .note("the Khronos translator turns each load into a call, and refuses this")
        };
        self.link(check, finding)
    }

    /// Adds the variable's definition as a related place.
    pub fn link(&self, check: &Check, finding: Finding) -> Finding {
        finding.related(check.head(self.id), "the builtin variable")
    }
}

impl Components {
    /// The component whose first byte is at `offset`.
    pub fn starting_at(self, offset: i64) -> Option<i64> {
        let component = offset / self.size;
        if offset % self.size != 0 || !(0..self.count).contains(&component) {
            return None;
        }
        Some(component)
    }
}

/// `GlobalInvocationId` for a global with `!spirv.Decorations !{!{i32 11, i32 28}}`.
fn decorated_as(module: &Module, global: &Global) -> Option<&'static str> {
    let attachment = global.attachments.iter().find(|each| each.name == "spirv.Decorations")?;
    let Metadata::Tuple(decorations) = module.resolve_metadata(&attachment.node) else {
        return None;
    };
    decorations.iter().find_map(|decoration| builtin_name(module.resolve_metadata(decoration)))
}

fn builtin_name(decoration: &Metadata) -> Option<&'static str> {
    let Metadata::Tuple(fields) = decoration else { return None };
    let [Metadata::Value(kind), Metadata::Value(builtin)] = &**fields else { return None };
    if kind.integer()? != BUILT_IN_DECORATION {
        return None;
    }
    let number = builtin.integer()?.try_into().ok()?;
    Some(grammar::enumeration("BuiltIn")?.get(number)?.name)
}
