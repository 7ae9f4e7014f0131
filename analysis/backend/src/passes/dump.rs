//! A function as each pass has left it.

use spirv_lens_llvm::{TokenKind, tokenize};

/// One function on its way through the backend.
#[derive(Debug, Default)]
pub struct Dumps {
    /// The first is the function as the backend reads it.
    pub dumps: Vec<Dump>,
    /// `None` if the function gets through all passes.
    pub stop: Option<Stop>,
}

/// The function after a pass that has changed it.
#[derive(Debug)]
pub struct Dump {
    /// As `-print-after` takes it.
    pub pass: String,
    /// What LLVM calls the pass in prose.
    pub title: String,
    pub is_machine_ir: bool,
    /// Free of tags, each with the index of the function's instruction that it is for.
    pub lines: Vec<(String, Option<usize>)>,
}

/// Why the passes do not go on.
#[derive(Debug)]
pub struct Stop {
    /// As `-print-after` takes it. Empty if that is not known.
    pub pass: String,
    /// `None` if it fails before the first pass.
    pub title: Option<String>,
    pub message: String,
}

impl Stop {
    /// The title if the backend does not say which pass fails.
    #[doc(hidden)]
    pub const UNKNOWN_PASS: &str = "Unknown pass";
}

impl Dump {
    /// The value or the register that a line of a dump defines, without its `%`: `sum` for
    /// `%sum = add …`, and `9` for the machine IR `%9:iid(s32) = G_ADD …`. An unnamed value of IR
    /// does not count, because each dump numbers those afresh.
    #[doc(hidden)]
    pub fn defined_by(line: &str, is_machine_ir: bool) -> Option<&str> {
        let (result, _) = line.trim_start().strip_prefix('%')?.split_once(" = ")?;
        if is_machine_ir {
            return result.split(':').next();
        }
        let is_unnamed = result.parse::<u32>().is_ok();
        if is_unnamed { None } else { Some(result) }
    }

    /// The functions that a line of IR calls, and any other globals that it names, without `@`.
    #[doc(hidden)]
    pub fn globals_in(line: &str) -> impl Iterator<Item = &str> {
        let globals = tokenize(line).filter(|token| token.kind == TokenKind::Global);
        globals.map(|token| &line[token.span][1..])
    }
}
