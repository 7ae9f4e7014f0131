//! The stages of a Vulkan pipeline that the backend has, and the built-in variables of each.

use std::fmt;

use self::Direction::{Input, Output};
use self::Stage::{Compute, Pixel, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Compute,
    Vertex,
    Pixel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Input,
    Output,
}

/// The built-in variables that only one of these stages has, each with its type in IR.
const BUILTINS: [(&str, Stage, Direction, &str); 18] = [
    ("Position", Vertex, Output, "<4 x float>"),
    ("PointSize", Vertex, Output, "float"),
    ("VertexIndex", Vertex, Input, "i32"),
    ("InstanceIndex", Vertex, Input, "i32"),
    ("BaseVertex", Vertex, Input, "i32"),
    ("BaseInstance", Vertex, Input, "i32"),
    ("FragCoord", Pixel, Input, "<4 x float>"),
    ("PointCoord", Pixel, Input, "<2 x float>"),
    ("FrontFacing", Pixel, Input, "i1"),
    ("HelperInvocation", Pixel, Input, "i1"),
    ("SampleId", Pixel, Input, "i32"),
    ("SamplePosition", Pixel, Input, "<2 x float>"),
    ("FragDepth", Pixel, Output, "float"),
    ("GlobalInvocationId", Compute, Input, "<3 x i32>"),
    ("LocalInvocationId", Compute, Input, "<3 x i32>"),
    ("WorkgroupId", Compute, Input, "<3 x i32>"),
    ("NumWorkgroups", Compute, Input, "<3 x i32>"),
    ("LocalInvocationIndex", Compute, Input, "i32"),
];

/// Where a built-in variable belongs, and its type.
pub(crate) fn builtin(name: &str) -> Option<(Stage, Direction, &'static str)> {
    let &(_, stage, direction, ty) = BUILTINS.iter().find(|(known, ..)| *known == name)?;
    Some((stage, direction, ty))
}

/// Whether the variable comes before the rasterizer's first input, or after its last output.
pub(crate) fn is_not_interpolated(stage: Stage, direction: Direction) -> bool {
    matches!((stage, direction), (Vertex, Input) | (Pixel, Output))
}

impl Stage {
    /// By the value of `"hlsl.shader"`.
    pub fn of_attribute(value: &str) -> Option<Self> {
        match value {
            "compute" => Some(Compute),
            "vertex" => Some(Vertex),
            "pixel" => Some(Pixel),
            _ => None,
        }
    }

    pub fn of_execution_model(model: &str) -> Option<Self> {
        match model {
            "GLCompute" => Some(Compute),
            "Vertex" => Some(Vertex),
            "Fragment" => Some(Pixel),
            _ => None,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Compute => "compute",
            Vertex => "vertex",
            Pixel => "pixel",
        })
    }
}

/// With its article.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Input => "an input",
            Output => "an output",
        })
    }
}
