//! Goes on past spirv-val's first error: sets it aside, and validates the rest.
//!
//! Instructions are overwritten with spaces or with shorter ones, so all others keep their places.

use std::time::Instant;

use rustc_hash::FxHashSet;
use spirv_lens_base::{Span, Symptom};
use spirv_lens_spirv::asm::{Assembly, Inst, Key};
use spirv_lens_spirv::{Op, ReadInst};

use super::{Input, Validator};
use crate::error::Error;
use crate::fault::{Code, Fault};
use crate::message::{Kind, Topic};

const MOST_ROUNDS: usize = 12;
/// Declaring one of these changes the rules for all other instructions.
const FAR_REACHING: [&str; 4] = ["Kernel", "Shader", "Addresses", "VulkanMemoryModel"];

/// The user's text, less what has been set aside.
struct Remainder {
    text: String,
    /// Capabilities, which go before the text.
    preamble: String,
    /// The ids that have lost their instruction or a decoration.
    touched: FxHashSet<Key>,
}

impl Validator {
    /// The faults after the `first`. One counts only if it depends on nothing that was set aside.
    #[doc(hidden)]
    pub fn further_faults(
        &self,
        module: &Assembly,
        input: Input,
        first: &Fault,
    ) -> Result<Vec<Fault>, Error> {
        let mut faults: Vec<Fault> = Vec::new();
        if module.has_raw_words() {
            return Ok(faults);
        }
        let started = Instant::now();
        let text = crate::runner::without_byte_order_mark(module.text());
        let mut remainder =
            Remainder { text, preamble: String::new(), touched: FxHashSet::default() };
        let mut last = first.clone();
        for _ in 0..MOST_ROUNDS {
            let is_late = started.elapsed() > self.runner.limits.time;
            if is_late || last.failure.kind != Kind::Invalid || !remainder.set_aside(module, &last)
            {
                break;
            }
            let Some(next) = self.first_fault_of(&remainder, input.clone())? else { break };
            if next.diagnostic.span == last.diagnostic.span && next.words == last.words {
                break;
            }
            let is_known = |known: &Fault| known.diagnostic.span == next.diagnostic.span;
            if remainder.is_genuine(module, &next)
                && !is_known(first)
                && !faults.iter().any(is_known)
            {
                faults.push(next.clone());
            }
            last = next;
        }
        Ok(faults)
    }

    /// With its places in the user's text. `None` also if it is in what we have added.
    fn first_fault_of(&self, remainder: &Remainder, input: Input) -> Result<Option<Fault>, Error> {
        let module = Assembly::parse(&format!("{}{}", remainder.preamble, remainder.text));
        let Some(mut fault) = self.check(&module, input)?.fault else { return Ok(None) };
        let added = remainder.preamble.len() as u32;
        for span in fault.diagnostic.spans_mut() {
            let Some(start) = span.start.checked_sub(added) else { return Ok(None) };
            *span = Span::new(start, span.end - added);
        }
        Ok(Some(fault).filter(|fault| fault.failure.kind == Kind::Invalid))
    }
}

impl Remainder {
    /// Whether there is a way to.
    fn set_aside(&mut self, module: &Assembly, fault: &Fault) -> bool {
        let Some(guilty) = module.instruction_before(fault.diagnostic.span.start) else {
            return false;
        };
        if let Some(name) = missing_capability(fault)
            && let declaration = format!("OpCapability {name}\n")
            && !self.preamble.contains(&declaration)
        {
            self.preamble += &declaration;
            return true;
        }
        if !guilty.in_function() {
            return self.drop_annotation(guilty);
        }
        self.drop_instruction(guilty) || self.drop_body(guilty)
    }

    fn drop_annotation(&mut self, guilty: Inst) -> bool {
        let is_mode = matches!(guilty.op(), Some(Op::ExecutionMode | Op::ExecutionModeId));
        if !guilty.is_decoration() && !is_mode {
            return false;
        }
        self.touched.extend(guilty.operand_id(0));
        self.overwrite(guilty.span(), "")
    }

    /// Not for one that the structure of its function needs where it is.
    fn drop_instruction(&mut self, guilty: Inst) -> bool {
        let Some(opcode) = guilty.opcode() else { return false };
        let is_structure = matches!(opcode.class, "Control-Flow" | "Function")
            || matches!(guilty.op(), Some(Op::Variable | Op::UntypedVariableKHR));
        if is_structure && !guilty.is(Op::FunctionCall) {
            return false;
        }
        self.touched.extend(guilty.key());
        match guilty.ty() {
            Some(ty) if !ty.is(Op::TypeVoid) => {
                self.overwrite(guilty.span(), &format!("{} = OpUndef {}", guilty.name(), ty.name()))
            }
            _ => self.overwrite(guilty.span(), ""),
        }
    }

    fn drop_body(&mut self, guilty: Inst) -> bool {
        let module = guilty.module;
        let Some(function) = guilty.function() else { return false };
        let mut body = function.rest_of_function().skip_while(|each| !each.is(Op::Label));
        let (Some(_), Some(first)) = (body.next(), body.next()) else { return false };
        let dropped: Vec<Inst> = [first].into_iter().chain(body).collect();
        if !dropped.contains(&guilty) {
            return false;
        }
        let whole = Span::new(first.span().start, dropped[dropped.len() - 1].span().end);
        if !self.overwrite(whole, "OpUnreachable") {
            return false;
        }
        let gone: FxHashSet<Key> = dropped.iter().filter_map(|each| each.key()).collect();
        for annotation in module.header().filter(|each| each.key().is_none()) {
            if annotation.operand_id(0).is_some_and(|target| gone.contains(&target)) {
                self.overwrite(annotation.span(), "");
            }
        }
        self.touched.extend(gone);
        true
    }

    /// Whether `new` fits, and is not there already.
    fn overwrite(&mut self, span: Span, new: &str) -> bool {
        let old = &self.text[span.range()];
        if new.len() > old.len() || old.trim_end() == new {
            return false;
        }
        let padding = " ".repeat(old.len() - new.len());
        self.text.replace_range(span.range(), &format!("{new}{padding}"));
        true
    }

    fn is_genuine(&self, module: &Assembly, fault: &Fault) -> bool {
        let mut affected = self.touched.clone();
        let uses_any = |instruction: Inst, ids: &FxHashSet<Key>| {
            instruction.words().iter().filter_map(|word| word.id()).any(|id| ids.contains(&id))
        };
        for instruction in module.instructions() {
            if uses_any(instruction, &affected) {
                affected.extend(instruction.key());
            }
        }
        let is_affected = |symptom: &Symptom| match symptom {
            Symptom::Id(name) => affected.contains(&Key::of(name)),
            _ => false,
        };
        let guilty = module.instruction_before(fault.diagnostic.span.start);
        guilty.is_some_and(|guilty| !uses_any(guilty, &affected))
            && !fault.symptoms().iter().any(is_affected)
    }
}

/// The capability that the fault asks for, if declaring it changes nothing else.
pub(super) fn missing_capability(fault: &Fault) -> Option<&str> {
    if fault.code != Code::Validator(Topic::Capability) {
        return None;
    }
    let mut named = Vec::new();
    for symptom in fault.symptoms() {
        if let Symptom::Capability(name) = symptom {
            named.push(name.as_str());
        }
    }
    // The others may only be parts of its name.
    let longest = named.into_iter().max_by_key(|name| name.len())?;
    if FAR_REACHING.contains(&longest) { None } else { Some(longest) }
}
