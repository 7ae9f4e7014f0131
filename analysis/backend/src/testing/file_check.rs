//! Has FileCheck tell what each directive has matched.

use std::fs;

use spirv_lens_lit::prefixes_of;

use super::outcome::Search;
use super::sandbox::Sandbox;
use crate::message::Searched;

/// How the flags start whose value may be the next argument.
const WITH_A_VALUE: [&str; 5] = ["check-", "comment-", "dump-", "implicit-", "input-"];

/// A test's command for FileCheck.
pub(super) struct Request<'a> {
    /// With our flags for what it prints in place of the test's.
    pub arguments: Vec<&'a str>,
    check_file: &'a str,
    input_file: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub fn new(given: &'a [String], wants_matches: bool) -> Self {
        let mut arguments = vec!["--dump-input=never"];
        arguments.extend(wants_matches.then_some("-v"));
        let mut request = Self { arguments, check_file: "", input_file: None };
        let mut words = given.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                request.check_file = word;
                request.arguments.push(word);
                continue;
            }
            let flag = word.trim_start_matches('-');
            let has_a_value = WITH_A_VALUE.iter().any(|start| flag.starts_with(start));
            let next = if has_a_value && !flag.contains('=') { words.next() } else { None };
            if flag.starts_with("input-file") {
                request.input_file = next.or(flag.strip_prefix("input-file="));
            }
            if !matches!(flag, "v" | "vv") && !flag.starts_with("dump-input") {
                request.arguments.push(word);
                request.arguments.extend(next);
            }
        }
        request
    }

    /// `piped` was its standard input, and `stderr` is what it has printed.
    pub fn search(&self, stderr: &str, piped: &[u8], sandbox: &Sandbox) -> Search {
        let input = match self.input_file {
            // If it cannot be read, FileCheck has said so.
            Some(file) if file != "-" => &fs::read(sandbox.current.join(file)).unwrap_or_default(),
            _ => piped,
        };
        let check_file = sandbox.resolve(self.check_file).ok();
        let part = sandbox.parts.iter().rfind(|(path, _)| Some(path) == check_file.as_ref());
        Search {
            prefixes: prefixes_of(self.arguments.iter().copied()),
            input: sandbox.shortened(&String::from_utf8_lossy(input)),
            lines_before: part.map(|&(_, lines_before)| lines_before),
            is_negated: false,
            found: Searched::read(stderr, self.check_file),
        }
    }
}
