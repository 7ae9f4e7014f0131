//! Reads what FileCheck prints with `-v`.

use crate::patterns::patterns;

patterns! {
    /// The file, the line, the column, the severity and the words.
    PLACED = r"^(.*?):(\d+):(\d+): (error|remark|note|warning): (.*)$";
    /// The expression and its value.
    VALUE = r#"^with "(.*)" equal to "(.*)"$"#;
}

/// What one run of FileCheck has found. All lines count from 1.
#[derive(Debug, Default)]
pub struct Searched {
    pub matches: Vec<Match>,
    pub mismatches: Vec<Mismatch>,
}

#[derive(Debug)]
pub struct Match {
    pub check_line: u32,
    pub input_line: u32,
}

#[derive(Debug)]
pub struct Mismatch {
    /// `None` for a pattern on the command line.
    pub check_line: Option<u32>,
    pub kind: MismatchKind,
    /// FileCheck's own.
    pub words: String,
    /// Each expression of the pattern with its value.
    pub values: Vec<(String, String)>,
    /// The line of the input in which the search began, or on which the match before ended.
    pub start: Option<u32>,
    /// The line of the input that has matched where it should not, or else that comes closest.
    pub nearest: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MismatchKind {
    NotFound,
    /// A `-NOT` has matched.
    Excluded,
    /// A `-NEXT`, `-SAME` or `-EMPTY` has matched on another line than it should.
    Misplaced,
    /// The directive itself is wrong.
    Malformed,
}

impl Mismatch {
    /// The pattern with the value of each capture that it uses.
    pub fn filled_in(&self, pattern: &str) -> String {
        let mut filled = pattern.to_owned();
        for (expression, value) in &self.values {
            filled = filled.replace(&format!("[[#{expression}]]"), value);
            filled = filled.replace(&format!("[[{expression}]]"), value);
        }
        filled
    }
}

/// What the notes that follow are about.
enum Subject {
    Match(u32),
    Mismatch,
    Other,
}

impl Searched {
    /// `check_file` is spelt as on the command line.
    pub(crate) fn read(stderr: &str, check_file: &str) -> Self {
        let mut searched = Self::default();
        let mut subject = Subject::Other;
        let mut lines = stderr.lines();
        while let Some(line) = lines.next() {
            let Some(found) = PLACED.captures(line) else { continue };
            let (_, [file, number, _, severity, words]) = found.extract();
            let Ok(number) = number.parse() else { continue };
            // The quoted line and its caret are the user's text, and may look like anything.
            lines.nth(1);
            let check_line = (file == check_file).then_some(number);
            match (severity, &subject) {
                ("error", _) => {
                    searched.add_mismatch(check_line, words);
                    subject = Subject::Mismatch;
                }
                ("remark", _) => subject = check_line.map_or(Subject::Other, Subject::Match),
                ("note", &Subject::Match(check_line)) if words == "found here" => {
                    searched.matches.push(Match { check_line, input_line: number });
                }
                ("note", Subject::Mismatch) => searched.add_note(number, words),
                _ => {}
            }
        }
        searched
    }

    fn add_mismatch(&mut self, check_line: Option<u32>, words: &str) {
        let kind = if words.contains("expected string not found") {
            MismatchKind::NotFound
        } else if words.contains("excluded string found") {
            MismatchKind::Excluded
        } else if words.ends_with("previous match") {
            MismatchKind::Misplaced
        } else {
            MismatchKind::Malformed
        };
        if kind == MismatchKind::Misplaced {
            // FileCheck has first reported it as a match.
            self.matches.retain(|each| Some(each.check_line) != check_line);
        }
        let words = words.to_owned();
        self.mismatches.push(Mismatch {
            check_line,
            kind,
            words,
            values: Vec::new(),
            start: None,
            nearest: None,
        });
    }

    fn add_note(&mut self, input_line: u32, words: &str) {
        let Some(mismatch) = self.mismatches.last_mut() else { return };
        if let Some(found) = VALUE.captures(words) {
            mismatch.values.push((found[1].to_owned(), found[2].to_owned()));
        } else if matches!(words, "scanning from here" | "previous match ended here") {
            mismatch.start = Some(input_line);
        } else if matches!(words, "found here" | "possible intended match here")
            || words.ends_with("match was here")
        {
            mismatch.nearest = Some(input_line);
        }
    }
}
