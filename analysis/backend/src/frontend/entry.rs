//! Finds the entry points of a shader and their stages, which clang has to be told.

use rustc_hash::FxHashMap;

use super::flags::Choices;
use super::tokens::{TokenKind, tokens};

const STAGES: [&str; 8] =
    ["compute", "pixel", "vertex", "geometry", "hull", "domain", "mesh", "amplification"];

/// The attributes that only one stage has. Those that come with `numthreads` are before it.
const STAGE_ATTRIBUTES: [(&str, &str); 6] = [
    ("patchconstantfunc", "hull"),
    ("domain", "domain"),
    ("outputtopology", "mesh"),
    ("maxvertexcount", "geometry"),
    ("numthreads", "compute"),
    ("earlydepthstencil", "pixel"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: String,
    pub stage: &'static str,
}

struct Function<'a> {
    name: &'a str,
    /// The attributes and the type of the result.
    before: &'a [&'a str],
    parameters: &'a [&'a str],
    /// The semantic of the result.
    after: &'a [&'a str],
}

/// The members of each struct, as tokens.
type Structs<'a> = FxHashMap<&'a str, &'a [&'a str]>;

/// The functions of preprocessed text whose attributes or semantics make them entry points.
pub(super) fn entry_points(text: &str) -> Vec<EntryPoint> {
    let code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    let words: Vec<&str> = code.map(|token| token.text).collect();
    let mut structs = Structs::default();
    let (mut by_attribute, mut by_semantic) = (Vec::new(), Vec::new());
    for (head, body) in definitions(&words) {
        if let Some(function) = Function::read(head) {
            let name = function.name.to_owned();
            if body.contains(&"DispatchMesh") && function.attribute("numthreads").is_some() {
                by_attribute.push(EntryPoint { name, stage: "amplification" });
            } else if let Some(stage) = function.stage_by_attribute() {
                by_attribute.push(EntryPoint { name, stage });
            } else if let Some(stage) = function.stage_by_semantic(&structs)
                && function.has_inputs(&structs)
            {
                by_semantic.push(EntryPoint { name, stage });
            }
        } else if let ["struct", name, ..] = head {
            structs.insert(name, body);
        }
    }
    [by_attribute, by_semantic].concat()
}

/// The same list with the one to compile first: the user's, else `main`, else the first. `None` if
/// there is no such entry point.
pub(super) fn with_chosen_first(
    mut found: Vec<EntryPoint>,
    choices: &Choices,
) -> Option<Vec<EntryPoint>> {
    let wanted = choices.entry.as_deref().unwrap_or("main");
    let triple = choices.target.triple.as_ref().map(ToString::to_string).unwrap_or_default();
    let stage_of_triple = STAGES.into_iter().find(|stage| triple.ends_with(&format!("-{stage}")));
    let is_plain_name = tokens(wanted).map(|token| token.kind).eq([TokenKind::Word]);

    let named = found.iter().position(|entry| entry.name == wanted);
    let of_that_stage = found.iter().position(|entry| Some(entry.stage) == stage_of_triple);
    let chosen = match (named, stage_of_triple) {
        (Some(index), _) => index,
        (None, _) if choices.entry.is_none() && !found.is_empty() => of_that_stage.unwrap_or(0),
        // The user has said all that clang needs.
        (None, Some(stage)) if is_plain_name && choices.entry.is_some() => {
            found.push(EntryPoint { name: wanted.to_owned(), stage });
            found.len() - 1
        }
        (None, _) => return None,
    };
    found[..=chosen].rotate_right(1);
    Some(found)
}

/// Each `head { body }` outside all braces.
fn definitions<'a>(words: &'a [&'a str]) -> Vec<(&'a [&'a str], &'a [&'a str])> {
    let mut definitions = Vec::new();
    let (mut start, mut next) = (0, 0);
    while let Some(&word) = words.get(next) {
        if word == "{" {
            let end = closing(words, next);
            definitions.push((&words[start..next], &words[next + 1..end]));
            next = end;
        }
        next += 1;
        if word == "{" || word == ";" {
            start = next;
        }
    }
    definitions
}

/// The index of what closes the bracket at `open`, or else the end.
fn closing(words: &[&str], open: usize) -> usize {
    let mut depth = 0;
    for (index, &word) in words.iter().enumerate().skip(open) {
        match word {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 1 => return index,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    words.len()
}

impl<'a> Function<'a> {
    /// The name is the word before the first parenthesis that is in no attribute.
    fn read(head: &'a [&'a str]) -> Option<Self> {
        let mut open = 0;
        while *head.get(open)? != "(" {
            open = if head[open] == "[" { closing(head, open) } else { open } + 1;
        }
        let (name, before) = head[..open].split_last()?;
        let close = closing(head, open);
        let is_function = !before.contains(&":") && !before.contains(&"=");
        if !is_function || tokens(name).next()?.kind != TokenKind::Word {
            return None;
        }
        Some(Self {
            name,
            before,
            parameters: &head[open + 1..close],
            after: head.get(close + 1..)?,
        })
    }

    fn stage_by_attribute(&self) -> Option<&'static str> {
        if let Some(["(", quoted, ..]) = self.attribute("shader") {
            return STAGES.into_iter().find(|stage| quoted.trim_matches('"') == *stage);
        }
        let mut known = STAGE_ATTRIBUTES.into_iter();
        known.find(|(name, _)| self.attribute(name).is_some()).map(|(_, stage)| stage)
    }

    /// What follows the attribute's name.
    fn attribute(&self, name: &str) -> Option<&'a [&'a str]> {
        let is_it = |pair: &[&str]| pair[0] == "[" && pair[1].eq_ignore_ascii_case(name);
        Some(&self.before[self.before.windows(2).position(is_it)? + 2..])
    }

    /// A pixel shader gives a colour or a depth, and a vertex shader a position, unless
    /// tessellation follows.
    fn stage_by_semantic(&self, structs: &Structs) -> Option<&'static str> {
        let mut outputs = semantics(&[self.before, self.after].concat(), structs);
        for parameter in self.parameters.split(|word| *word == ",") {
            if parameter.contains(&"out") || parameter.contains(&"inout") {
                outputs.extend(semantics(parameter, structs));
            }
        }
        let has = |prefix: &str| outputs.iter().any(|semantic| semantic.starts_with(prefix));
        if has("sv_target") || has("sv_depth") {
            Some("pixel")
        } else if has("sv_position") || (self.name == "main" && !outputs.is_empty()) {
            Some("vertex")
        } else {
            None
        }
    }

    /// A helper may return the same struct as an entry point, but its parameters have no semantics.
    fn has_inputs(&self, structs: &Structs) -> bool {
        self.parameters.is_empty() || !semantics(self.parameters, structs).is_empty()
    }
}

/// Those in a declaration and in the structs that it names, in lower case.
fn semantics(declaration: &[&str], structs: &Structs) -> Vec<String> {
    let members = declaration.iter().filter_map(|word| structs.get(word).copied());
    let mut semantics = Vec::new();
    for words in members.chain([declaration]) {
        let after_colons = words.windows(2).filter(|pair| pair[0] == ":");
        semantics.extend(after_colons.map(|pair| pair[1].to_ascii_lowercase()));
    }
    semantics
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        entry_points(text).iter().map(|entry| format!("{} {}", entry.stage, entry.name)).collect()
    }

    #[test]
    fn attributes_tell_the_stage() {
        let text = r#"[[vk::binding(0)]] cbuffer B : register(b0) { int n; }
                      int helper(int x) { return x; }
                      [NumThreads(N, 1, 1)] void clear(uint i : SV_GroupIndex) { if (i) {} }
                      [shader("pixel")] void shade() {}"#;
        assert_eq!(found(text), ["compute clear", "pixel shade"]);
    }

    #[test]
    fn outputs_tell_the_stage() {
        let text = "struct V { float4 at : SV_Position; float2 uv : TEXCOORD0; };
                    V make(float4 at) { V v; return v; }
                    V vs(float4 at : POSITION) { return make(at); }
                    float4 ps(V v) : SV_TARGET0 { return 1; }
                    void vs2(float4 p : POSITION, out float4 q : SV_Position) {}";
        assert_eq!(found(text), ["vertex vs", "pixel ps", "vertex vs2"]);
    }

    #[test]
    fn text_that_is_cut_short_anywhere_is_read() {
        let text = "struct V { int a : A; }; [numthreads(1,1,1)] void f(V v) : B { g(); }";
        for end in 0..text.len() {
            assert!(found(&text[..end]).iter().all(|entry| entry == "compute f"));
        }
    }
}
