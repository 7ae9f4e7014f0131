//! What has become of a RUN line.

use spirv_lens_base::Span;

use crate::message::Searched;

#[derive(Debug, Default)]
pub struct LineRun {
    pub end: LineEnd,
    /// What its last program wrote. For FileCheck, what it read.
    pub output: String,
    /// What its programs wrote to standard error, but for FileCheck's account of its searches.
    pub errors: String,
    pub searches: Vec<Search>,
}

#[derive(Debug, Default)]
pub enum LineEnd {
    #[default]
    Passed,
    Failed(Failure),
    /// It has something that we do not run, which the text names.
    Refused(String),
    /// The text says which program is missing, and how to get it.
    LacksTool(String),
    /// It may need a file that an earlier line has not written.
    NotReached,
}

#[derive(Debug)]
pub struct Failure {
    /// Of the program's name.
    pub span: Span,
    pub program: String,
    /// What it did, as in "crashes with SIGSEGV".
    pub deed: String,
    /// The line of its standard error that says most.
    pub words: Option<String>,
    /// It is FileCheck, and the last of the line's searches has its mismatches.
    pub is_a_mismatch: bool,
    /// It has failed, and not only succeeded where it should not.
    pub is_its_own: bool,
}

/// One run of FileCheck.
#[derive(Debug)]
pub struct Search {
    pub prefixes: Vec<String>,
    pub input: String,
    /// How many lines of the test come before the first of the check file. `None` if that is no part
    /// of the test.
    pub lines_before: Option<u32>,
    /// The test wants it to fail.
    pub is_negated: bool,
    pub found: Searched,
}
