use super::{Chain, wrong_offset};
use spirv_lens_base::Symptom;

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(wrong_offset::holds_in),
    ..Rule::new("access-chain/source-type")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)
        .filter(|chain| chain.byte_offset.is_none() && chain.indices[0].integer() == Some(0))?;
    let rest = &chain.indices[1..];
    let select = |ty| {
        check.module.path_of(ty, rest).map(|path| path.last().map(|last| last.selected.clone()))
    };
    // The backend keeps the indices and applies them to the real pointee. For a local that can come
    // out right.
    if *chain.source == chain.pointee
        || chain.base.global().is_none() && select(chain.source) == select(&chain.pointee)
    {
        return None;
    }
    let message = format!("this indexes {} as {}", chain.describe_base(check), code(chain.source));
    let finding = RULE
        .finding(Claim::Invalid, at.span, message)
        .note("logical addressing has no pointer casts");
    let zeros = chain.descent(check, |ty| ty == chain.source);
    let edits = zeros.and_then(|zeros| {
        chain.retyped(check, at, zeros.into_iter().chain(Chain::written(check, rest)))
    });
    Some(
        finding
            .fix(format!("Index from {}", chain.pointee), edits)
            .with_symptom(Symptom::InitializerType),
    )
}
