use spirv_lens_llvm::{Miss, Selection};

use super::{Chain, wrong_offset};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(wrong_offset::holds_in),
    ..Rule::new("access-chain/byte-offset")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    let offset = chain.byte_offset?.integer()?;
    let base = chain.describe_base(check);
    let part = |path: &[Selection]| match path.last() {
        Some(last) => format!(
            "{} ({}) of {base}",
            code(check.spell(check.function, path)),
            code(&last.selected)
        ),
        None => base.clone(),
    };
    let (place, note) = match check.layout().path_to(&chain.pointee, offset).err()? {
        Miss::Inside { path, into } => (
            format!("inside {}", part(&path)),
            format!(
                "that starts at offset {}; logical addressing reaches whole members only",
                offset - into.cast_signed()
            ),
        ),
        Miss::Padding { path } => {
            (format!("in the padding of {}", part(&path)), "logical addressing reaches members only".to_owned())
        }
        Miss::Outside { size } => (
            format!("outside {base}, which has {size} bytes"),
            "an access chain cannot leave what its base points to: index from the enclosing array or struct".to_owned(),
        ),
        Miss::Unsized => return None,
    };
    Some(
        RULE.finding(Claim::Invalid, at.span, format!("byte offset {offset} lands {place}"))
            .note(note),
    )
}
