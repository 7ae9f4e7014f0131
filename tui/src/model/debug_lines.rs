//! Finds the lines of a module that are only debug info, so that they can be folded away.

use std::collections::HashSet;

use spirv_lens_base::split_lines;

/// What becomes of a line while debug info is folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    Shown,
    Hidden,
    /// It stands for so many hidden lines of metadata, itself included.
    Heading(u32),
}

/// One entry for each line. Empty if the module has no debug info.
pub fn fold(text: &str) -> Vec<Folded> {
    if !["!DI", "OpLine"].iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    let nodes = split_lines(text).filter_map(metadata_node);
    let described: HashSet<&str> =
        nodes.filter(|(_, body)| body.starts_with("!DI")).map(|(id, _)| id).collect();

    let mut lines = Vec::new();
    let mut heading = None;
    for line in split_lines(text) {
        let Some((id, body)) = metadata_node(line) else {
            heading = None;
            lines.push(if is_record(line) { Folded::Hidden } else { Folded::Shown });
            continue;
        };
        if !described.contains(id) && !is_list_of(&described, body) {
            lines.push(Folded::Shown);
        } else if let Some(Folded::Heading(count)) = heading.and_then(|at| lines.get_mut(at)) {
            *count += 1;
            lines.push(Folded::Hidden);
        } else {
            heading = Some(lines.len());
            lines.push(Folded::Heading(1));
        }
    }
    lines
}

/// The id and the body of `!3 = distinct !DIFile(…)`.
fn metadata_node(line: &str) -> Option<(&str, &str)> {
    let (id, body) = line.strip_prefix('!')?.split_once(" = ")?;
    let is_numbered = id.bytes().all(|byte| byte.is_ascii_digit());
    is_numbered.then(|| (id, body.trim_start_matches("distinct ").trim_end()))
}

fn is_list_of(described: &HashSet<&str>, body: &str) -> bool {
    let Some(list) = body.strip_prefix("!{").and_then(|rest| rest.strip_suffix('}')) else {
        return false;
    };
    list.split(", ").all(|each| each == "null" || described.contains(each.trim_start_matches('!')))
}

/// Whether it stands among the instructions, and only says where they or their values come from.
fn is_record(line: &str) -> bool {
    let code = line.trim_start().trim_start_matches("tail ");
    ["#dbg_", "call void @llvm.dbg.", "OpLine ", "OpNoLine"].iter().any(|it| code.starts_with(it))
}
