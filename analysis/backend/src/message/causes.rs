//! Why the tools give up, in the terms of IR. The tables are in the crate's folder `causes`.

use std::sync::LazyLock;

use serde::Deserialize;
use spirv_lens_llvm::Operation;

use super::tool_message::ToolMessage;
use super::topic::Topic;

/// The first entry that fits counts, so the order matters.
const TABLES: [&str; 6] = [
    include_str!("../../causes/backend.toml"),
    include_str!("../../causes/legalizer.toml"),
    include_str!("../../causes/crashes.toml"),
    include_str!("../../causes/validator.toml"),
    include_str!("../../causes/vulkan.toml"),
    include_str!("../../causes/opencl.toml"),
];

static CAUSES: LazyLock<Vec<Cause>> = LazyLock::new(|| {
    let read = |text| toml_edit::de::from_str::<Table>(text).expect("a test reads each table");
    TABLES.into_iter().flat_map(|text| read(text).cause).collect()
});

#[derive(Deserialize)]
struct Table {
    cause: Vec<Cause>,
}

/// One reason for which llc or spirv-val refuses a module. It fits if all its conditions hold.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cause {
    /// Also that of its example in `tests/causes`.
    pub name: String,
    pub family: Topic,
    /// A clause, to stand after a colon.
    pub why: String,
    pub remedy: String,

    /// The tool's message has each of these.
    says: Vec<String>,
    /// The title of the pass that was running.
    pass: Option<String>,
    /// The guilty instruction has one of these keywords. `define` stands for a function as such.
    opcodes: Option<Vec<String>>,
    /// It calls a function whose name starts with one of these.
    callees: Option<Vec<String>>,
    /// The module is a shader, or is none.
    shader: Option<bool>,
}

/// What is to blame for a failure.
#[derive(Clone, Copy)]
pub(crate) enum Guilty<'a> {
    Instruction(&'a Operation),
    /// Its heading or a parameter.
    Function,
    Other,
}

impl Cause {
    pub fn of(failure: &ToolMessage, guilty: Guilty, is_shader: bool) -> Option<&'static Self> {
        CAUSES.iter().find(|cause| {
            cause.shader.is_none_or(|wanted| wanted == is_shader)
                && cause.fits_message(failure)
                && cause.fits_place(guilty)
        })
    }

    fn fits_message(&self, failure: &ToolMessage) -> bool {
        let is_in_pass = self.pass.is_none() || self.pass == failure.pass;
        is_in_pass && self.says.iter().all(|words| failure.text.contains(words))
    }

    fn fits_place(&self, guilty: Guilty) -> bool {
        let keyword = match guilty {
            Guilty::Instruction(operation) => operation.opcode.keyword(),
            Guilty::Function => "define",
            Guilty::Other => "",
        };
        if self.opcodes.as_ref().is_some_and(|opcodes| !opcodes.iter().any(|each| each == keyword))
        {
            return false;
        }
        match (&self.callees, guilty) {
            (None, _) => true,
            (Some(callees), Guilty::Instruction(call)) => {
                callees.iter().any(|start| call.calls(start))
            }
            (Some(_), _) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn each_entry_has_its_own_name_and_a_family_of_ir() {
        let mut names = FxHashSet::default();
        for cause in CAUSES.iter() {
            assert!(names.insert(&cause.name), "{}", cause.name);
            assert!(!cause.says.is_empty() && cause.family != Topic::Syntax, "{}", cause.name);
            assert!(!cause.why.ends_with('.') && !cause.remedy.ends_with('.'), "{}", cause.name);
        }
    }
}
