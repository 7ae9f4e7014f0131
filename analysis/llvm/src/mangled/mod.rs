//! The names of OpenCL and `__spirv_` builtins, mangled as clang does it for the SPIR targets.

mod decode;
mod encode;

use std::fmt;

use spirv_lens_base::AddressSpace;

use crate::types::List;
use crate::{FloatKind, Type};

/// A builtin's name, decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Builtin {
    /// With any suffix that is part of the identifier, as in `__spirv_ConvertFToU_Ruint2_rtz`.
    pub name: String,
    /// `None` if the name is not mangled, or its parameters use a part of C++ that builtins have no
    /// need of.
    pub parameters: Option<Vec<CType>>,
    /// What an `_R<type>` suffix or a template's signature says.
    pub result: Option<CType>,
}

/// A type of OpenCL C.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CType {
    Scalar(&'static Scalar),
    Vector(u64, Box<CType>),
    Pointer(Qualifiers, Box<CType>),
    Reference(Qualifiers, Box<CType>),
    Atomic(Box<CType>),
    /// A struct, an enumeration or an opaque type such as `ocl_event`.
    Named(String),
}

/// Of what a pointer points to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub space: AddressSpace,
    pub is_const: bool,
    pub is_volatile: bool,
}

/// A type that the language has built in, such as `uint`.
#[derive(Debug, PartialEq, Eq)]
pub struct Scalar {
    /// How it is mangled.
    code: &'static str,
    pub name: &'static str,
    ty: Type,
}

macro_rules! scalars {
    ($($code:literal $name:literal $ty:expr,)+) => {
        [$(Scalar { code: $code, name: $name, ty: $ty }),+]
    };
}

/// Where several have the same LLVM type, [`CType::of`] takes the first.
static SCALARS: [Scalar; 22] = scalars![
    "v" "void" Type::Void,
    "z" "..." Type::Unknown,
    "b" "bool" Type::I1,
    "c" "char" Type::I8,
    "a" "signed char" Type::I8,
    "h" "uchar" Type::I8,
    "s" "short" Type::Integer(16),
    "t" "ushort" Type::Integer(16),
    "i" "int" Type::I32,
    "j" "uint" Type::I32,
    "l" "long" Type::Integer(64),
    "m" "ulong" Type::Integer(64),
    "x" "long long" Type::Integer(64),
    "y" "unsigned long long" Type::Integer(64),
    "n" "__int128" Type::Integer(128),
    "o" "unsigned __int128" Type::Integer(128),
    "Dh" "half" Type::Float(FloatKind::Half),
    "DF16_" "_Float16" Type::Float(FloatKind::Half),
    "DF16b" "__bf16" Type::Float(FloatKind::BFloat),
    "u6__bf16" "__bf16" Type::Float(FloatKind::BFloat),
    "f" "float" Type::Float(FloatKind::Float),
    "d" "double" Type::Float(FloatKind::Double),
];

impl Builtin {
    /// The name without what the backend strips to look a builtin up: `__spirv_ocl_` and an
    /// `_R<type>` suffix.
    pub fn stem(&self) -> &str {
        let name = self.name.strip_prefix("__spirv_ocl_").unwrap_or(&self.name);
        match result_suffix(&self.name) {
            Some(suffix) => name.strip_suffix(suffix).unwrap_or(name),
            None => name,
        }
    }

    pub fn is_variadic(&self) -> bool {
        let Some(parameters) = &self.parameters else { return false };
        parameters.iter().any(|parameter| parameter.is_scalar("..."))
    }
}

/// The `_Rfloat4` of a `__spirv_` name, with all that follows it.
fn result_suffix(name: &str) -> Option<&str> {
    let stem = name.strip_prefix("__spirv_")?;
    Some(&stem[stem.find("_R")?..])
}

impl CType {
    /// The scalar that OpenCL C calls `name`.
    pub fn scalar(name: &str) -> Option<Self> {
        SCALARS.iter().find(|scalar| scalar.name == name).map(Self::Scalar)
    }

    /// The C type of a scalar or a vector. Integers are signed.
    pub fn of(ty: &Type) -> Option<Self> {
        match ty {
            Type::Vector(vector) => {
                Some(Self::Vector(vector.length, Box::new(Self::of(&vector.element)?)))
            }
            Type::Unknown => None,
            _ => SCALARS.iter().find(|scalar| scalar.ty == *ty).map(Self::Scalar),
        }
    }

    /// `None` for `void`, and for a name, which does not tell how the type is lowered.
    pub fn lowered(&self) -> Option<Type> {
        match self {
            Self::Scalar(Scalar { ty: Type::Void | Type::Unknown, .. }) => None,
            Self::Scalar(scalar) => Some(scalar.ty.clone()),
            Self::Vector(length, element) => Some(Type::vector(*length, element.lowered()?)),
            Self::Pointer(qualifiers, _) | Self::Reference(qualifiers, _) => {
                Some(Type::Pointer(qualifiers.space))
            }
            Self::Atomic(inner) => inner.lowered(),
            Self::Named(_) => None,
        }
    }

    fn is_scalar(&self, name: &str) -> bool {
        matches!(self, Self::Scalar(scalar) if scalar.name == name)
    }

    pub fn pointee(&self) -> Option<&Self> {
        match self {
            Self::Pointer(_, pointee) | Self::Reference(_, pointee) => Some(pointee),
            _ => None,
        }
    }
}

/// As OpenCL C declares it: `vload4(ulong, const __global float*)`.
impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(result) = &self.result {
            write!(f, "{result} ")?;
        }
        f.write_str(&self.name)?;
        if let Some(parameters) = &self.parameters {
            write!(f, "({})", List(parameters))?;
        }
        Ok(())
    }
}

impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name),
            Self::Vector(length, element) => write!(f, "{element}{length}"),
            Self::Pointer(qualifiers, pointee) => write!(f, "{qualifiers}{pointee}*"),
            Self::Reference(qualifiers, pointee) => write!(f, "{qualifiers}{pointee}&"),
            Self::Atomic(inner) => write!(f, "atomic_{inner}"),
            Self::Named(name) => f.write_str(name),
        }
    }
}

impl fmt::Display for Qualifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_const {
            f.write_str("const ")?;
        }
        if self.is_volatile {
            f.write_str("volatile ")?;
        }
        match self.space.0 {
            0 => Ok(()),
            1 => f.write_str("__global "),
            2 => f.write_str("__constant "),
            3 => f.write_str("__local "),
            4 => f.write_str("__generic "),
            other => write!(f, "addrspace({other}) "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(symbol: &str) -> String {
        Builtin::decode(symbol).unwrap().to_string()
    }

    #[test]
    fn names_decode_and_encode_again() {
        for (symbol, expected) in [
            ("_Z12get_work_dimv", "get_work_dim()"),
            ("_Z3fooPU3AS1KfS0_", "foo(const __global float*, const __global float*)"),
            ("_Z5fractDv4_fPS_", "fract(float4, float4*)"),
            ("_Z6remquoDv2_DhS_PU3AS4Dv2_i", "remquo(half2, half2, __generic int2*)"),
            (
                "_Z1fPU3AS3VU7_AtomiciS_12memory_orderS2_",
                "f(volatile __local atomic_int*, atomic_int, memory_order, memory_order)",
            ),
            ("_Z6printfPU3AS2Kcz", "printf(const __constant char*, ...)"),
        ] {
            assert_eq!(signature(symbol), expected);
            assert_eq!(Builtin::decode(symbol).unwrap().encode().unwrap(), symbol);
        }
    }

    #[test]
    fn result_suffixes() {
        let convert = Builtin::decode("_Z30__spirv_ConvertFToU_Ruint2_rtzDv2_f").unwrap();
        assert_eq!(convert.stem(), "__spirv_ConvertFToU");
        assert_eq!(convert.result.unwrap().to_string(), "uint2");
        assert_eq!(
            signature("_Z29__spirv_SpecConstantCompositeii_RDv2_i"),
            "int2 __spirv_SpecConstantComposite(int, int)"
        );
    }

    #[test]
    fn templates_and_nested_names() {
        assert_eq!(
            signature("_Z20__spirv_SpecConstantIfET_iS0_"),
            "float __spirv_SpecConstant(int, float)"
        );
        assert_eq!(
            signature("_Z1fN5__spv5Scope4FlagES1_"),
            "f(__spv::Scope::Flag, __spv::Scope::Flag)"
        );
    }

    #[test]
    fn what_is_not_understood_leaves_the_name() {
        for symbol in [
            "_Z3fooS_",
            "_Z3fooDv",
            "_Z3foo99999999999999999999x",
            "_Z3fooé",
            &format!("_Z3foo{}", "P".repeat(9999)),
        ] {
            assert_eq!(signature(symbol), "foo");
        }
        assert_eq!(
            [Builtin::decode("main"), Builtin::decode("_Z9short"), Builtin::decode("_Z1é")],
            [None, None, None]
        );
    }
}
