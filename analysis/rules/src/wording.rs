//! Pieces of messages.

use spirv_lens_base::abbreviate;
pub(crate) use spirv_lens_base::counted;

const LONGEST_QUOTE: usize = 80;

/// In backticks, and no longer than a message can hold.
pub(crate) fn code(text: impl ToString) -> String {
    format!("`{}`", abbreviate(&text.to_string(), LONGEST_QUOTE))
}

/// The end of a message about a name that is not known.
pub(crate) fn did_you_mean(similar: Option<&str>) -> String {
    match similar {
        Some(similar) => format!("; did you mean {}?", code(similar)),
        None => String::new(),
    }
}

/// `A`, `A or B`, `A, B or C`.
pub(crate) fn one_of(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [rest @ .., last] => format!("{} or {last}", rest.join(", ")),
    }
}
