//! Runs LLVM IR and SPIR-V on the same inputs, and compares what they leave in memory.
//!
//! `ir` lowers a function by LLVM's language reference, and `spirv` by the SPIR-V specification.
//! Both give the same simple `code`, which the `machine` runs as a GPU would. `input` makes up what
//! it runs on, and `compare` decides whether a difference counts and where it comes from.
//!
//! This crate does no I/O, and starts no thread.

mod arithmetic;
mod code;
mod compare;
mod input;
mod ir;
mod library;
mod machine;
mod spirv;

pub use code::{
    Field, FlawKind, Format, Key, Member, Outline, Parameter, Place, Port, Program, Scalar, Shape,
    Side, StageSlot,
};
pub use compare::{
    Address, Blame, Budget, Clue, Contents, Datum, Difference, Dropped, Film, Finding, Link,
    Location, Object, Open, Pair, Replay, Run, Shown, Symptom, Verdict, Verification, blame,
    example, run, shrink, verify,
};
pub use input::{
    Buffer, Input, Launch, ValueError, count_values, parse_values, spell, spell_bytes,
    spell_number, spell_values, stated_type,
};
pub use ir::IrModule;
pub use machine::{Cause, Limits, Moment, Stop};
pub use spirv::SpirvModule;
