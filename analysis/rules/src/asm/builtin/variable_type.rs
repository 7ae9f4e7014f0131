use std::fmt;

use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use crate::asm::{Context, Rule, describe};
use crate::builtin_variables::{self, Shape};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("builtin/variable-type") };

fn check(context: &Context, decoration: Inst) -> Option<Finding> {
    if !decoration.is(Op::Decorate) || decoration.enumerant(1) != Some("BuiltIn") {
        return None;
    }
    let name = decoration.enumerant(2)?;
    let variable = decoration.input(0).filter(|target| target.is(Op::Variable))?;
    let pointee = variable.ty()?.pointee()?;
    let size_bits = if context.declared.addressing? == "Physical64" { 64 } else { 32 };

    let (wanted, given) = match builtin_variables::find(name) {
        Some(known) => (compute_type(known.shape, size_bits), pointee),
        // Some graphics stages have an array of it, with one for each vertex or primitive.
        None if pointee.is(Op::TypeArray) => {
            (graphics_type(name)?, pointee.input(0).unwrap_or(pointee))
        }
        None => (graphics_type(name)?, pointee),
    };
    if wanted.is(given) {
        return None;
    }

    let message = format!(
        "{} is the builtin {name}, which is {wanted}, but it points to {}",
        code(variable.name()),
        describe(pointee)
    );
    // spirv-val checks these types only for Vulkan's shaders.
    let is_shader = context.is_vulkan && !context.declared.capabilities.contains("Kernel");
    let claim = if is_shader { Claim::Invalid } else { Claim::Advice };
    let finding = RULE
        .finding(claim, variable, variable.span_of(variable.result_type()?), message)
        .outliving_acceptance()
        .related(decoration.span(), "decorated here")
        .with_symptom(Symptom::BuiltIn(name.to_owned()));
    Some(finding)
}

/// The type that a builtin has. A `count` above 1 makes it a vector.
#[derive(Clone, Copy)]
enum BuiltinType {
    Boolean,
    Integers {
        count: u64,
        bits: u64,
    },
    /// Of 32 bits.
    Floats {
        count: u64,
    },
}

/// `size_bits` is the width of `size_t`.
fn compute_type(shape: Shape, size_bits: u64) -> BuiltinType {
    match shape {
        Shape::Triple => BuiltinType::Integers { count: 3, bits: size_bits },
        Shape::Size => BuiltinType::Integers { count: 1, bits: size_bits },
        Shape::Uint => BuiltinType::Integers { count: 1, bits: 32 },
        Shape::Mask => BuiltinType::Integers { count: 4, bits: 32 },
    }
}

fn graphics_type(name: &str) -> Option<BuiltinType> {
    Some(match name {
        "Position" | "FragCoord" => BuiltinType::Floats { count: 4 },
        "TessCoord" => BuiltinType::Floats { count: 3 },
        "PointCoord" | "SamplePosition" => BuiltinType::Floats { count: 2 },
        "PointSize" | "FragDepth" => BuiltinType::Floats { count: 1 },
        "VertexIndex" | "InstanceIndex" | "InvocationId" | "PrimitiveId" | "SampleId" | "Layer"
        | "ViewIndex" => BuiltinType::Integers { count: 1, bits: 32 },
        "FrontFacing" | "HelperInvocation" => BuiltinType::Boolean,
        _ => return None,
    })
}

impl BuiltinType {
    fn is(self, ty: Inst) -> bool {
        let scalar = ty.scalar();
        // A width that cannot be read, such as the raw word `!32`, is taken to be right.
        let has_width = |bits: u64| scalar.width().unwrap_or(bits) == bits;
        match self {
            Self::Boolean => scalar.is(Op::TypeBool) && ty.components() == 1,
            Self::Integers { count, bits } => {
                scalar.is(Op::TypeInt) && has_width(bits) && ty.components() == count
            }
            Self::Floats { count } => {
                scalar.is(Op::TypeFloat) && has_width(32) && ty.components() == count
            }
        }
    }
}

impl fmt::Display for BuiltinType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean => f.write_str("a boolean"),
            Self::Integers { count, bits } => write!(f, "{count} × {bits}-bit integer"),
            Self::Floats { count } => write!(f, "{count} × 32-bit float"),
        }
    }
}
