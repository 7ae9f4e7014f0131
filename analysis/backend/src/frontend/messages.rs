//! Reads what clang prints about a source file.

use std::path::PathBuf;

use spirv_lens_base::abbreviate;

use crate::patterns::patterns;
use crate::process::Finished;

const LONGEST_MESSAGE: usize = 600;
const MOST_NOTES: usize = 5;

patterns! {
    MESSAGE = r"^(.+?):(\d+):(\d+): (fatal error|error|warning|remark|note): (.*)$";
    INCLUDED = r"^In file included from (.+):(\d+):$";
    /// What `-H` prints for each header: a dot for each level.
    HEADER = r"^\.+ (.+)$";
    WITHOUT_PLACE = r"(?:^|: )(?:fatal )?error: (.*)$";
}

#[derive(Clone, Debug)]
pub struct ClangError {
    pub location: Location,
    /// For an error in a header, the line of the compiled file that includes that.
    pub included_at: Option<u32>,
    pub message: String,
    /// Each with its place, if it has one.
    pub notes: Vec<(Option<Location>, String)>,
}

#[derive(Clone, Debug)]
pub struct Location {
    /// `None` for the file that is compiled.
    pub file: Option<PathBuf>,
    pub line: u32,
    /// From 1, in bytes.
    pub column: u32,
}

/// `file` is what clang was told to compile.
pub(super) fn errors(output: &str, file: &str) -> Vec<ClangError> {
    let mut errors: Vec<ClangError> = Vec::new();
    // clang says how a header is included only for the first of its messages.
    let mut included_at = None;
    let mut is_after_error = false;
    for line in output.lines() {
        if let Some((_, [includer, number])) = INCLUDED.captures(line).map(|it| it.extract())
            && includer == file
        {
            included_at = number.parse().ok();
        }
        let Some(found) = MESSAGE.captures(line) else { continue };
        let (_, [path, number, column, kind, message]) = found.extract();
        let location = Location {
            file: if path == file { None } else { Some(path.into()) },
            line: number.parse().unwrap_or(1),
            column: column.parse().unwrap_or(0),
        };
        let message = abbreviate(message, LONGEST_MESSAGE);
        if kind != "note" {
            is_after_error = kind.ends_with("error");
            if is_after_error {
                errors.push(ClangError { location, included_at, message, notes: Vec::new() });
            }
        } else if is_after_error
            && let Some(error) = errors.last_mut()
            && error.notes.len() < MOST_NOTES
        {
            error.notes.push((Some(location), message));
        }
    }
    errors
}

pub(super) fn headers(output: &str) -> Vec<PathBuf> {
    let found = output.lines().filter_map(|line| HEADER.captures(line));
    let mut headers: Vec<PathBuf> = found.map(|header| header[1].into()).collect();
    headers.sort();
    headers.dedup();
    headers
}

/// Why a run has failed that has no error in the source.
pub(super) fn cause(finished: &Finished) -> String {
    match finished.stderr.lines().find_map(|line| WITHOUT_PLACE.captures(line)) {
        Some(error) => abbreviate(&error[1], LONGEST_MESSAGE),
        None => finished.ending.to_string(),
    }
}
