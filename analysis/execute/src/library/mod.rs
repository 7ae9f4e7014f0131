//! The meanings of SPIR-V's instructions and of its extended sets, as code for the machine.
//!
//! IR reaches them too, but only where its own definition says so: an OpenCL builtin is defined by
//! the same text as its instruction in OpenCL.std, and a `__spirv_` builtin names its opcode.

mod atomics;
mod builtins;
mod call;
mod core;
mod floats;
mod glsl;
mod groups;
mod integers;
mod matrices;
mod opencl;
mod opencl_c;
mod pointers;
mod texels;
mod variables;
mod vectors;

pub(crate) use self::builtins::external_function;
pub(crate) use self::call::{Call, Modifiers};
pub(crate) use self::core::instruction;
pub(crate) use self::floats::elementary;
pub(crate) use self::glsl::glsl;
pub(crate) use self::groups::Reduction;
pub(crate) use self::matrices::transposed;
pub(crate) use self::opencl::opencl;
pub(crate) use self::pointers::Callee;
pub(crate) use self::texels::channels_of_format;
pub(crate) use self::variables::{builtin_variable, follows_from_launch};
