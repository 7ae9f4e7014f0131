//! Finds what in the text a message of spirv-val is about.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{Assembly, Inst, Key};
use spirv_lens_spirv::{Binary, Id, Op};

use crate::message::ToolMessage;

/// The ways in which spirv-val writes an id.
static ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:<id> )?'([0-9]+)\[[^\]]*\](?:'s|')|(?:id|ID) <([0-9]+)>|<id> '?([0-9]+)\b'?|function \(([0-9]+)\)")
        .expect("valid pattern")
});

/// The instructions of the binary beside those of the text.
pub(super) struct Pairing<'a> {
    pub module: &'a Assembly,
    /// Raw words can make several instructions, or a part of one. Then the places are guesses.
    pub is_sure: bool,
    names: FxHashMap<Id, &'a str>,
}

impl<'a> Pairing<'a> {
    pub fn new(module: &'a Assembly, binary: Option<&Binary>) -> Self {
        let instructions = binary.map_or(&[][..], |binary| &binary.instructions);
        let mut names = FxHashMap::default();
        for (decoded, written) in instructions.iter().zip(module.instructions()) {
            let used = written
                .arguments()
                .iter()
                .filter(|word| word.id().is_some())
                .map(|word| written.text_of(word));
            if decoded.uses().count() == used.clone().count() {
                for (id, name) in decoded.uses().zip(used) {
                    names.entry(id).or_insert(name);
                }
            }
            names.extend(decoded.result.zip(written.result().map(|_| written.name())));
        }
        Self { module, is_sure: instructions.len() == module.instructions().count(), names }
    }

    fn name(&self, found: &Captures) -> Option<&'a str> {
        self.names.get(&Id(found.iter().skip(1).flatten().next()?.as_str().parse().ok()?)).copied()
    }

    /// The user's names of the ids in a message.
    pub fn names_in(&self, message: &str) -> impl Iterator<Item = &'a str> {
        ID.captures_iter(message).filter_map(|found| self.name(&found))
    }

    pub fn in_users_names(&self, message: &str) -> String {
        let rename = |found: &Captures| match self.name(found) {
            Some(name) if found[0].starts_with("function") => format!("function `{name}`"),
            Some(name) => format!("`{name}`{}", if found[0].ends_with('s') { "'s" } else { "" }),
            None => found[0].to_owned(),
        };
        ID.replace_all(message, rename).into_owned()
    }

    /// The instruction that causes the failure and the word in it, and the one that spirv-val
    /// blames if that is another.
    pub fn place(&self, failure: &ToolMessage) -> Option<(Inst<'a>, Span, Option<Inst<'a>>)> {
        let named: Vec<Key> = ID
            .captures_iter(&failure.message)
            .filter_map(|found| self.name(&found))
            .map(Key::of)
            .collect();
        let of_first_name = || {
            self.module
                .definition(*named.first()?)
                .or_else(|| self.module.mentions(*named.first()?).next())
        };
        let blamed = failure
            .instruction
            .and_then(|index| self.module.instructions().nth(index))
            .or_else(of_first_name)?;
        let cause = self.cause(&failure.message, blamed, &named).filter(|&cause| cause != blamed);
        let instruction = cause.unwrap_or(blamed);
        let word = named
            .iter()
            .find_map(|&id| instruction.arguments().iter().find(|word| word.id() == Some(id)));
        Some((
            instruction,
            word.map_or(instruction.span(), |word| instruction.span_of(word)),
            cause.and(Some(blamed)),
        ))
    }

    /// spirv-val often points to the type, the function or the block in which it noticed something.
    fn cause(&self, message: &str, blamed: Inst<'a>, named: &[Key]) -> Option<Inst<'a>> {
        static MEMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("[Mm]ember ([0-9]+).* offset ").expect("valid pattern"));
        static OPCODE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b(?:Op)?([A-Z][a-zA-Z]+)\b").expect("valid pattern"));
        let mut mentions = self.module.mentions(blamed.key()?);
        match blamed.op()? {
            Op::TypeStruct => {
                let member = MEMBER.captures(message)?[1].parse().ok();
                mentions.find(|each| {
                    each.is(Op::MemberDecorate)
                        && each.integer(1) == member
                        && each.enumerant(2) == Some("Offset")
                })
            }
            Op::Label if message.contains("does not dominate its use") => {
                let block = std::iter::successors(blamed.next(), |each| each.next());
                block.take_while(|each| !each.is(Op::Label)).find(|each| {
                    each.arguments().iter().any(|word| word.id() == named.first().copied())
                })
            }
            // "…contains function %f, which cannot be used with the current execution model: OpKill
            // requires Fragment"
            Op::Function if message.contains("callgraph contains function") => {
                let (function, reason) =
                    (self.module.definition(*named.last()?)?, message.split_once(':')?.1);
                let names: Vec<&str> = OPCODE
                    .captures_iter(reason)
                    .filter_map(|found| Some(found.get(1)?.as_str()))
                    .collect();
                self.module
                    .instructions_of(function.chunk)
                    .find(|each| each.opcode().is_some_and(|opcode| names.contains(&opcode.name)))
            }
            Op::Function if message.contains("execution mode") => {
                mentions.find(|each| each.is(Op::EntryPoint))
            }
            _ => None,
        }
    }
}
