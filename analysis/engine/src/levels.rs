//! What the user has said about a rule: in `spirv-lens.toml`, or in a comment.

use serde::Deserialize;
use spirv_lens_base::{Diagnostic, Severity};

use crate::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[serde(alias = "allow")]
    Off,
    Note,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

const ALLOW: &str = "spirv-lens: allow";

impl Analysis {
    /// `None` if the diagnostic is turned off.
    pub(crate) fn at_its_level(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let severity = match self.config.level(diagnostic.code) {
            Some(Level::Off) => return None,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
            None => diagnostic.severity,
        };
        (!self.is_allowed(&diagnostic)).then_some(Diagnostic { severity, ..diagnostic })
    }

    /// By a comment at the end of its line, or alone on the line above.
    fn is_allowed(&self, diagnostic: &Diagnostic) -> bool {
        /// A comment ends its line, so that a huge line need not be read for each of its faults.
        const LONGEST_COMMENT: usize = 1000;
        let text = self.document().text();
        let line = text.line(diagnostic.span.start);
        let allows = |line: u32, must_be_alone: bool| {
            let tail = text.line_tail(line, LONGEST_COMMENT);
            tail.rsplit_once(ALLOW).is_some_and(|(before, codes)| {
                let is_comment = if must_be_alone {
                    before.trim_start().starts_with(';')
                } else {
                    before.contains(';')
                };
                is_comment
                    && codes.split([' ', ',', '(', ')', '\t']).any(|code| code == diagnostic.code)
            })
        };
        allows(line, false) || allows(line - 1, true)
    }
}
