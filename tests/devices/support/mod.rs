//! What the comparisons of our interpreters with `lli`, pocl and lavapipe share.
//!
//! The interpreters have their arithmetic and their builtins in common, so a mistake there does not
//! show when they are compared with each other. Each device has a test program of its own, since
//! the two drivers bring versions of LLVM that cannot be in one process.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod case;
pub mod environment;
pub mod ours;
pub mod table;
pub mod tools;
pub mod values;
