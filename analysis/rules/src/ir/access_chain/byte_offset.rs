use spirv_lens_llvm::{Miss, Opcode, Selection};

use super::{Chain, wrong_offset};
use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::GetElementPtr],
    operation: Some(check),
    holds_in: Some(wrong_offset::holds_in),
    ..Rule::new("access-chain/byte-offset")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    let offset = chain.byte_offset?.integer()?;
    let miss = check.layout().path_to(&chain.pointee, offset).err()?;
    let (place, note) = match miss {
        Miss::Inside { path, into } => {
            let start = offset - into.cast_signed();
            let note = format!(
                "that starts at offset {start}; logical addressing reaches whole members only"
            );
            (format!("inside {}", describe_part(check, &chain, &path)), note)
        }
        Miss::Padding { path } => {
            let note = "logical addressing reaches members only";
            (format!("in the padding of {}", describe_part(check, &chain, &path)), note.to_owned())
        }
        Miss::Outside { size } => {
            let base = chain.describe_base(check);
            let note = "an access chain cannot leave what its base points to: index from the \
                        enclosing array or struct";
            (format!("outside {base}, which has {size} bytes"), note.to_owned())
        }
        Miss::Unsized => return None,
    };
    let message = format!("byte offset {offset} lands {place}");
    Some(RULE.finding(Claim::Invalid, at.span, message).note(note))
}

/// As in `` `.1` (`float`) of `@pair` (`%Pair`) ``.
fn describe_part(check: &Check, chain: &Chain, path: &[Selection]) -> String {
    let base = chain.describe_base(check);
    let Some(last) = path.last() else { return base };
    format!("{} ({}) of {base}", code(check.spell_path(path)), code(&last.selected))
}
