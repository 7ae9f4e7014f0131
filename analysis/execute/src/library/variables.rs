//! The values of the built-in variables.

use super::{Call, Reduction};
use crate::code::{Builder, Builtin, IntOp, Lane, Lowered, Scalar, Unmodelled, Value};

/// The value of the variable that SPIR-V calls `name`, in these types.
pub(crate) fn builtin_variable(code: &Builder, name: &str, scalars: &[Scalar]) -> Lowered<Value> {
    if let Some(relation) = mask_relation(name) {
        return lane_mask(code, relation, scalars);
    }
    let builtin = Builtin::named(name)
        .ok_or_else(|| Unmodelled(format!("the built-in variable `{name}`")))?;
    let dimension = |(index, &scalar): (u64, &Scalar)| {
        code.builtin(builtin, code.constant(Scalar::I32, index), scalar)
    };
    Ok((0..).zip(scalars).map(dimension).collect())
}

/// Whether the launch gives this variable its value. Any other one of a shader, such as
/// `FragCoord`, is an input or an output like those that have a location.
pub(crate) fn follows_from_launch(name: &str) -> bool {
    mask_relation(name).is_some() || Builtin::named(name).is_some()
}

/// The `Lt` of `SubgroupLtMask`.
fn mask_relation(name: &str) -> Option<&str> {
    name.strip_prefix("Subgroup")?.trim_end_matches("KHR").strip_suffix("Mask")
}

/// The lanes of the subgroup that are in this relation to the invocation's own.
fn lane_mask(code: &Builder, relation: &str, scalars: &[Scalar]) -> Lowered<Value> {
    const MASK: Scalar = Reduction::BALLOT;
    let own: Lane = code.plain_builtin(Builtin::LaneIndex, Scalar::I32);
    let below = code.low_bits(own, MASK);
    let up_to = code.low_bits(code.int_with(IntOp::Add, own, 1), MASK);
    let all = code.low_bits(code.plain_builtin(Builtin::SubgroupMaxSize, Scalar::I32), MASK);
    let mask = match relation {
        "Lt" => below,
        "Le" => up_to,
        "Eq" => code.int(IntOp::Xor, below, up_to),
        "Ge" => code.int(IntOp::Xor, below, all),
        "Gt" => code.int(IntOp::Xor, up_to, all),
        _ => return Err(Unmodelled(format!("the built-in variable `Subgroup{relation}Mask`"))),
    };
    code.reinterpret(&[mask], scalars)
}

impl Call<'_> {
    /// The argument, if there is one, is the dimension.
    pub fn builtin(self, builtin: Builtin) -> Lowered<Value> {
        let (code, scalar) = (self.code, self.scalar()?);
        Ok(vec![match self.scalars() {
            Ok([dimension]) => code.builtin(builtin, dimension, scalar),
            Err(_) => code.plain_builtin(builtin, scalar),
        }])
    }
}

impl Builtin {
    /// By its name in SPIR-V.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "GlobalInvocationId" => Self::GlobalId,
            "LocalInvocationId" => Self::LocalId,
            "WorkgroupId" => Self::GroupId,
            "GlobalSize" => Self::GlobalSize,
            "WorkgroupSize" | "EnqueuedWorkgroupSize" => Self::GroupSize,
            "NumWorkgroups" => Self::GroupCount,
            "GlobalOffset" => Self::GlobalOffset,
            "GlobalLinearId" => Self::GlobalIndex,
            "LocalInvocationIndex" => Self::LocalIndex,
            "WorkDim" => Self::Dimensions,
            "SubgroupId" => Self::SubgroupId,
            "NumSubgroups" | "NumEnqueuedSubgroups" => Self::SubgroupCount,
            "SubgroupSize" => Self::SubgroupSize,
            "SubgroupMaxSize" => Self::SubgroupMaxSize,
            "SubgroupLocalInvocationId" => Self::LaneIndex,
            _ => return None,
        })
    }
}
