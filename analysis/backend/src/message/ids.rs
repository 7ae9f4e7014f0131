//! The ids that a message of spirv-val mentions.

use std::borrow::Cow;
use std::ops::Range;

use regex::Captures;
use spirv_lens_spirv::Id;

use crate::patterns::patterns;

patterns! {
    /// Each way of writing an id has one group, for the number.
    ID = concat!(
        r"(?:<id> )?'(?<quoted>[0-9]+)\[[^\]]*\](?:'s|')",
        r"|(?:id|ID) <([0-9]+)>",
        r"|<id> '?([0-9]+)\b'?",
        r"|function \((?<function>[0-9]+)\)",
    );
    /// What the user has chosen: `'16[%sum]'`, `%sum` in an instruction, and a string.
    NAME = r#"'[0-9]+\[[^\]]*\]'|%[-a-zA-Z0-9_.]+|"[^"]*"|(?<lead>[Ee]ntry [Pp]oint )'[^']*'"#;
}

/// An id in the text of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IdMention {
    pub id: Id,
    pub spelling: Spelling,
    /// Where it is in the text.
    pub range: Range<usize>,
}

/// The ways in which spirv-val writes an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// `<id> '16[%sum]'`
    Quoted,
    /// `<id> '16[%sum]'s`
    Possessive,
    /// `ID <16>` or `<id> 16`
    Bare,
    /// `function (16)`
    Function,
}

pub(super) fn read(text: &str) -> Vec<IdMention> {
    ID.captures_iter(text).filter_map(|found| read_mention(&found)).collect()
}

/// Only the tool's own words. An id that is called `%extension` says nothing about the fault.
pub(super) fn without_names(text: &str) -> Cow<'_, str> {
    NAME.replace_all(text, "${lead}_")
}

fn read_mention(found: &Captures) -> Option<IdMention> {
    let whole = found.get(0)?;
    let number = found.iter().skip(1).flatten().next()?;
    let spelling = if found.name("function").is_some() {
        Spelling::Function
    } else if found.name("quoted").is_none() {
        Spelling::Bare
    } else if whole.as_str().ends_with('s') {
        Spelling::Possessive
    } else {
        Spelling::Quoted
    };
    Some(IdMention { id: Id(number.as_str().parse().ok()?), spelling, range: whole.range() })
}

impl IdMention {
    /// What stands in its place when the user calls the id `name`.
    pub(super) fn spelled_with(&self, name: &str) -> String {
        match self.spelling {
            Spelling::Quoted | Spelling::Bare => format!("`{name}`"),
            Spelling::Possessive => format!("`{name}`'s"),
            Spelling::Function => format!("function `{name}`"),
        }
    }
}
