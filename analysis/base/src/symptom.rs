//! What a tool complains of, as data.

use std::fmt;

/// What a tool's failure is about. The backend crate reads it from the tool's message, and a rule
/// names the one that it expects. That pairs the two where the tool blames another place than the
/// rule does: `main` for a recursion, say, that is three calls further down.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// The call graph has a cycle.
    Recursion,
    /// A loop has more than one entry.
    IrreducibleControlFlow,
    /// An entry point is also the target of a call.
    CalledEntryPoint,
    /// A function stands where a value is expected.
    FunctionAsValue,
    /// A function does not begin or end where it should.
    FunctionStructure,
    /// A function has more or fewer `OpFunctionParameter`s than its type.
    ParameterCount,
    /// `llvm.stacksave` or `llvm.stackrestore` cannot be lowered.
    StackIntrinsic,
    /// A variable's initializer has another type than the variable.
    InitializerType,
    /// An entry point uses a variable that its interface does not list.
    UnlistedInterface,
    /// An id has two definitions.
    DuplicateId,
    /// An instruction is in the wrong section of the module.
    SectionOrder,
    /// A member or an array of a buffer is not where Vulkan wants it.
    BlockLayout,
    /// An input or an output is Flat and may not be, or the other way round.
    Interpolation,
    /// An entry point reaches something that its stage does not have.
    WrongStage,
    /// An entry point lacks the size of its workgroups, or has a wrong one.
    WorkgroupSize,
    /// llc crashes when it collects the module's types, long after the instruction that is at fault.
    LateCrash,
    /// Some builtin variable breaks a rule of Vulkan.
    VulkanBuiltIn,
    /// The builtin variable of this name, such as `FragCoord`.
    BuiltIn(String),
    /// The capability of this name.
    Capability(String),
    /// The extension of this name.
    Extension(String),
    /// The id of this name, with its `%`.
    Id(String),
}

/// The spelling that a finding's `symptom` field has.
impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Recursion => f.write_str("call graph with cycles"),
            Self::IrreducibleControlFlow => f.write_str("graph reducible"),
            Self::CalledEntryPoint => f.write_str("both an OpEntryPoint"),
            Self::FunctionAsValue => f.write_str("Invalid use of function type"),
            Self::FunctionStructure => f.write_str("unction"),
            Self::ParameterCount => f.write_str(" OpFunctionParameters"),
            Self::StackIntrinsic => f.write_str("llvm.stack"),
            Self::InitializerType => f.write_str("Initializer type must match"),
            Self::UnlistedInterface => f.write_str("not listed as an interface"),
            Self::DuplicateId => f.write_str("defined more than once"),
            Self::SectionOrder => f.write_str(" section"),
            Self::BlockLayout => f.write_str(" layout rules"),
            Self::Interpolation => f.write_str("StandaloneSpirv-Flat-"),
            Self::WrongStage => f.write_str("callgraph contains function"),
            Self::WorkgroupSize => f.write_str("LocalSize"),
            Self::LateCrash => f.write_str("SPIRV module analysis"),
            Self::VulkanBuiltIn => f.write_str("According to the Vulkan spec BuiltIn"),
            Self::BuiltIn(name) => write!(f, "BuiltIn {name}"),
            Self::Capability(name) | Self::Extension(name) => f.write_str(name),
            Self::Id(name) => write!(f, "`{name}`"),
        }
    }
}
