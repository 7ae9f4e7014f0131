use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use crate::asm::{Context, Rule, describe};
use crate::builtin_variables::{self, Shape};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("builtin/variable-type") };

/// The builtins of the graphics stages, with their scalar and its count. Each has 32 bits, or is a
/// boolean.
const GRAPHICS: [(&str, Op, u64); 16] = [
    ("Position", Op::TypeFloat, 4),
    ("FragCoord", Op::TypeFloat, 4),
    ("TessCoord", Op::TypeFloat, 3),
    ("PointCoord", Op::TypeFloat, 2),
    ("SamplePosition", Op::TypeFloat, 2),
    ("PointSize", Op::TypeFloat, 1),
    ("FragDepth", Op::TypeFloat, 1),
    ("VertexIndex", Op::TypeInt, 1),
    ("InstanceIndex", Op::TypeInt, 1),
    ("InvocationId", Op::TypeInt, 1),
    ("PrimitiveId", Op::TypeInt, 1),
    ("SampleId", Op::TypeInt, 1),
    ("Layer", Op::TypeInt, 1),
    ("ViewIndex", Op::TypeInt, 1),
    ("FrontFacing", Op::TypeBool, 1),
    ("HelperInvocation", Op::TypeBool, 1),
];

fn check(context: &Context, decoration: Inst) -> Option<Finding> {
    let name = decoration
        .enumerant(2)
        .filter(|_| decoration.is(Op::Decorate) && decoration.enumerant(1) == Some("BuiltIn"))?;
    let variable = decoration.input(0).filter(|variable| variable.is(Op::Variable))?;
    let size = match context.declared.addressing? {
        "Physical64" => 64,
        _ => 32,
    };
    let is_kernel = context.declared.capabilities.contains("Kernel");
    let (scalar, bits, count) = match builtin_variables::find(name).map(|known| known.shape) {
        Some(Shape::Triple) => (Op::TypeInt, size, 3),
        Some(Shape::Size) => (Op::TypeInt, size, 1),
        Some(Shape::Uint) => (Op::TypeInt, 32, 1),
        Some(Shape::Mask) => (Op::TypeInt, 32, 4),
        None => GRAPHICS
            .iter()
            .find(|entry| entry.0 == name)
            .map(|&(_, scalar, count)| (scalar, 32, count))?,
    };
    let whole = variable.ty()?.pointee()?;
    // Some stages have an array of it, with one for each vertex or primitive.
    let ty = whole
        .input(0)
        .filter(|_| whole.is(Op::TypeArray) && builtin_variables::find(name).is_none())
        .unwrap_or(whole);
    if ty.scalar().is(scalar)
        && ty.scalar().width().is_none_or(|own| own == bits)
        && ty.components() == count
    {
        return None;
    }
    let one = match scalar {
        Op::TypeBool => "a boolean".to_owned(),
        _ => format!(
            "{count} × {bits}-bit {}",
            if scalar == Op::TypeInt { "integer" } else { "float" }
        ),
    };
    let message = format!(
        "{} is the builtin {name}, which is {one}, but it points to {}",
        code(variable.name()),
        describe(whole)
    );
    let claim = if context.is_vulkan && !is_kernel { Claim::Invalid } else { Claim::Advice };
    let finding = RULE
        .finding(claim, variable, variable.span_of(variable.result_type()?), message)
        .outliving_acceptance();
    Some(
        finding
            .related(decoration.span(), "decorated here")
            .with_symptom(Symptom::BuiltIn(name.to_string())),
    )
}
