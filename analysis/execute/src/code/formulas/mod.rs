//! The builder's operations on scalars and on memory, each as an expression.

mod accesses;
mod addresses;
mod floats;
mod integers;
mod invocations;
mod scalars;
