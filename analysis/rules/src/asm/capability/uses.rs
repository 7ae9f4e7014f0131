//! Where a module uses what has to be enabled.

use rustc_hash::FxHashSet;
use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst, Value};
use spirv_lens_spirv::grammar::Needs;

use crate::asm::{Context, Summary, needs_of};
use crate::wording::code;

/// A word of an instruction that needs a capability, an extension or a version.
pub(super) struct Use<'a> {
    pub needs: &'static Needs,
    pub instruction: Inst<'a>,
    pub span: Span,
}

/// The first use of each of the module's needs that `is_wanted`. There is none while it is not
/// certain what the module declares.
pub(super) fn first_uses<'a>(
    context: &Context<'a>,
    summaries: &[&Summary],
    is_wanted: impl Fn(&Needs) -> bool,
) -> Vec<Use<'a>> {
    if context.declared.is_uncertain {
        return Vec::new();
    }
    let mut uses = Vec::new();
    let mut seen = FxHashSet::default();
    for (chunk, summary) in context.module.chunk_ids().zip(summaries) {
        for &needs in &summary.needs {
            let is_new = seen.insert(std::ptr::from_ref(needs));
            if is_new && is_wanted(needs) {
                uses.extend(first_use_in(context, chunk, needs));
            }
        }
    }
    uses
}

fn first_use_in<'a>(
    context: &Context<'a>,
    chunk: ChunkId,
    wanted: &'static Needs,
) -> Option<Use<'a>> {
    for instruction in context.module.instructions_of(chunk) {
        let mut first = None;
        needs_of(context, instruction, &mut |needs, span| {
            if first.is_none() && std::ptr::eq(needs, wanted) {
                first = Some(span);
            }
        });
        if let Some(span) = first {
            return Some(Use { needs: wanted, instruction, span });
        }
    }
    None
}

impl Use<'_> {
    /// What has the need, as a noun phrase.
    pub fn subject(&self) -> String {
        let instruction = self.instruction;
        let mut words = instruction.arguments().iter();
        let Some(word) = words.find(|word| instruction.span_of(word) == self.span) else {
            return format!("this `{}`", instruction.opcode_text());
        };
        let text = instruction.text_of(word);
        match instruction.op() {
            Some(Op::TypeInt) => format!("an integer of {text} bits"),
            Some(Op::TypeFloat) if word.value == Value::Number => format!("a float of {text} bits"),
            Some(Op::TypeVector) => format!("a vector of {text} components"),
            _ => code(text),
        }
    }

    /// For an opcode that needs a capability, only that capability's version and extension count.
    pub fn is_left_to_capability(&self) -> bool {
        self.span == self.instruction.opcode_span() && !self.needs.capabilities.is_empty()
    }
}
