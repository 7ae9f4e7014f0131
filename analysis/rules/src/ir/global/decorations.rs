use spirv_lens_base::Edit;
use spirv_lens_llvm::{Attachment, Metadata, Name, Namespace};

use crate::ir::shader::number;
use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("global/decorations") };

fn check(check: &Check) -> Vec<Finding> {
    let Some(global) = check.item.global() else { return Vec::new() };
    let lists = global.attachments.iter().filter(|each| each.name == "spirv.Decorations");
    lists.filter_map(|attachment| finding(check, attachment)).collect()
}

fn finding(check: &Check, attachment: &Attachment) -> Option<Finding> {
    let module = check.module;
    let Metadata::Tuple(list) = module.resolve_metadata(&attachment.node) else { return None };
    let is_one_decoration = list.first().and_then(number).is_some();
    let is_malformed = |entry: &Metadata| match module.resolve_metadata(entry) {
        Metadata::Tuple(fields) => fields.first().and_then(number).is_none(),
        // Its definition is missing, which is a fault of its own.
        Metadata::Reference(_) => false,
        _ => true,
    };
    let message = if is_one_decoration {
        "`!spirv.Decorations` takes a list of decorations, and this is one decoration"
    } else if list.iter().any(is_malformed) {
        "each entry of `!spirv.Decorations` is a node that starts with the number of a decoration"
    } else {
        return None;
    };

    let used_at = check.span(attachment.span);
    let &Metadata::Reference(node) = &attachment.node else {
        return Some(RULE.finding(Claim::Refused, used_at, message));
    };
    let definition = module.find(Namespace::Metadata, &Name::Number(node))?;
    let finding = RULE
        .finding(Claim::Refused, check.whole(definition), message)
        .with_site(used_at)
        .related(used_at, format!("it decorates {}", check.name_of(check.id)));
    if !is_one_decoration {
        return Some(finding);
    }
    let edit = Edit::replace(used_at, format!("!spirv.Decorations !{{!{node}}}"));
    Some(finding.fix("Put it in a list", vec![edit]))
}
