//! The compiler and the validator that IR goes through.

use spirv_lens_base::Target;

use crate::runner::Runner;
use crate::tools::Tool;

/// The tools, set up for one target. Each feature of this crate adds its methods in its own module.
#[derive(Clone, Debug)]
pub struct Backend {
    /// llc, clang or the translator.
    pub compiler: Tool,
    /// Without one, the output is not validated.
    pub validator: Option<Tool>,
    pub target: Target,
    pub runner: Runner,
}
