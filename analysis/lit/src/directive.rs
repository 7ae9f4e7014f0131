//! Finds the comments that speak to lit, and joins their continued lines.

use spirv_lens_base::Span;

use crate::word::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Run,
    Define,
    Redefine,
    ExpectFailure,
}

const KEYWORDS: [(&str, Keyword); 4] = [
    ("RUN:", Keyword::Run),
    ("DEFINE:", Keyword::Define),
    ("REDEFINE:", Keyword::Redefine),
    ("XFAIL:", Keyword::ExpectFailure),
];

pub(crate) struct Directive {
    pub keyword: Keyword,
    /// Of the keyword on its first line.
    pub span: Span,
    pub text: Word,
    /// Where its last line ends.
    end: u32,
}

/// `pieces` are parts of the file, each with the offset where it starts.
pub(crate) fn directives<'a>(pieces: impl Iterator<Item = (u32, &'a str)>) -> Vec<Directive> {
    let mut all: Vec<Directive> = Vec::new();
    for (start, text) in pieces {
        for semicolon in memchr::memchr_iter(b';', text.as_bytes()) {
            let comment_start = start + semicolon as u32 + 1;
            let is_in_a_command = all.last().is_some_and(|last| comment_start <= last.end);
            if is_in_a_command {
                continue;
            }
            let Some(directive) = read(&text[semicolon + 1..], comment_start) else { continue };
            match all.last_mut() {
                Some(last) if last.keyword == directive.keyword && last.goes_on() => {
                    last.continue_with(&directive);
                }
                _ => all.push(directive),
            }
        }
    }
    all
}

/// `comment` is the text after a `;`, which starts at `start`.
fn read(comment: &str, start: u32) -> Option<Directive> {
    let text = comment.trim_start_matches([' ', '\t']);
    let &(spelling, keyword) = KEYWORDS.iter().find(|(spelling, _)| text.starts_with(spelling))?;
    let keyword_start = start + (comment.len() - text.len()) as u32;
    let span = Span::new(keyword_start, keyword_start + spelling.len() as u32);
    let line = text[spelling.len()..].split(['\n', '\r']).next()?;
    let end = span.end + line.len() as u32;
    Some(Directive { keyword, span, text: Word::written(line, span.end).trimmed(), end })
}

impl Directive {
    fn goes_on(&self) -> bool {
        self.text.text().ends_with('\\')
    }

    /// A space takes the place of the backslash.
    fn continue_with(&mut self, next: &Self) {
        self.text.pop();
        self.text.push(&Word::written(" ", next.span.end));
        self.text.push(&next.text);
        self.end = next.end;
    }
}
