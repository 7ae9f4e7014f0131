//! Puts a difference between the two sides into words.

use spirv_lens_base::{Cancel, Diagnostic, Severity, Span, abbreviate, counted};
use spirv_lens_execute::{
    Blame, Cause, Clue, Finding, Key, Link, Location, Pair, Place, Scalar, Shown, Symptom, blame,
    spell,
};
use spirv_lens_llvm::{Instruction, ItemId, Namespace, Opcode};
use spirv_lens_spirv::Names;

use super::command::command;
use super::sides::Sides;

/// How many values of an input a note lists.
const MOST_VALUES: usize = 6;
const MOST_CLUES: usize = 4;
const LONGEST_INSTRUCTION: usize = 90;

struct Case<'a> {
    sides: &'a Sides<'a>,
    pair: &'a Pair,
    finding: &'a Finding,
    blame: &'a Blame,
}

/// The diagnostic for a finding in the function `id`, and the places that have a part in it.
pub(crate) fn diagnose(
    sides: &Sides,
    id: ItemId,
    finding: &Finding,
    links: &[Option<Link>],
    cancel: &Cancel,
) -> Option<(Diagnostic, Vec<Span>)> {
    let pair = sides.pair(id, true)?;
    let blame = blame(&pair, finding, links, cancel);
    let case = Case { sides, pair: &pair, finding, blame: &blame };
    let span = sides.span(blame.place.unwrap_or(Place::Item(id)))?;
    let (severity, code, message) = case.headline();
    let mut diagnostic = Diagnostic {
        silent: severity == Severity::Error,
        ..Diagnostic::new(severity, code, span, message)
    };
    diagnostic.notes.push(case.evidence());
    diagnostic
        .notes
        .extend(blame.became.map(|index| format!("it became {}", case.spirv_text(index))));
    if !blame.is_certain {
        diagnostic
            .notes
            .push("the place is a guess: the difference may arise before it".to_owned());
    }
    diagnostic.notes.push(command(sides, id, &pair, finding, cancel));

    let mut related = Vec::new();
    for &(place, clue) in blame.clues.iter().take(MOST_CLUES) {
        related.push((
            place,
            match clue {
                Clue::Widened => "the SPIR-V keeps this in a wider type, with more bits set",
                Clue::Erased => "the SPIR-V has no value for this",
                Clue::Object => "the pointer comes from here",
            },
        ));
    }
    related.extend(blame.symptom.map(|place| (place, "the difference shows here")));
    for (place, message) in related {
        let is_new = |&other: &Span| {
            other != span && !diagnostic.related.iter().any(|known| known.span == other)
        };
        if let Some(other) = sides.span(place).filter(is_new) {
            diagnostic = diagnostic.related(other, message);
        }
    }
    Some((diagnostic, case.involved()))
}

impl Case<'_> {
    fn headline(&self) -> (Severity, &'static str, String) {
        let subject = self.subject();
        if let Some(open) = self.finding.difference.open {
            return (
                Severity::Note,
                "miscompile/undefined",
                format!("{subject} is defined in the IR, but its SPIR-V has {}", open.what),
            );
        }
        let (code, message) = match (&self.blame.shown, &self.finding.difference.symptom) {
            (Some(Shown::Values { ir, spirv }), _) if self.is(Opcode::Ret) => {
                ("miscompile/value", format!("this returns {ir}, but the SPIR-V returns {spirv}"))
            }
            (Some(Shown::Values { ir, spirv }), _) => {
                ("miscompile/value", format!("{subject} is {ir}, but the SPIR-V computes {spirv}"))
            }
            (Some(Shown::Stores { ir, spirv }), _) if self.instruction().is_none() => (
                "miscompile/memory",
                format!(
                    "the initializer of {subject} stores {ir}, but the SPIR-V's stores {spirv}"
                ),
            ),
            (Some(Shown::Stores { ir, spirv }), _) => (
                "miscompile/memory",
                format!("{subject} stores {ir}, but the SPIR-V stores {spirv}"),
            ),
            (Some(Shown::OtherWay), _) => {
                ("miscompile/control-flow", format!("the SPIR-V goes another way than {subject}"))
            }
            (None, Some(Symptom::MissesBarrier(_))) => (
                "miscompile/control-flow",
                format!(
                    "the SPIR-V lacks a barrier, so that {subject} races with another invocation"
                ),
            ),
            (None, Some(Symptom::Stops(stop))) => {
                let is_about_memory = matches!(
                    stop.cause,
                    Cause::OutOfBounds | Cause::TooFar(_) | Cause::NoObject | Cause::WritesConstant
                );
                let code =
                    if is_about_memory { "miscompile/memory" } else { "miscompile/control-flow" };
                (code, format!("at {subject}, the SPIR-V {}", stop.cause))
            }
            (None, _) => {
                ("miscompile/value", format!("the SPIR-V has another result after {subject}"))
            }
        };
        (Severity::Error, code, message)
    }

    fn instruction(&self) -> Option<(ItemId, &Instruction)> {
        let Some(Place::Instruction(id, index)) = self.blame.place else { return None };
        Some((id, self.sides.ir.module[id].function()?.instructions().get(index as usize)?))
    }

    fn is(&self, opcode: Opcode) -> bool {
        self.instruction().is_some_and(|(_, instruction)| instruction.operation.opcode == opcode)
    }

    /// The guilty instruction, with the values that its operands have had.
    fn subject(&self) -> String {
        let module = self.sides.ir.module;
        let Some((id, instruction)) = self.instruction() else {
            return match self.blame.place {
                Some(Place::Item(id)) if let Some(symbol) = &module[id].symbol => {
                    format!("`{symbol}`")
                }
                Some(Place::Parameter(..)) => "this parameter".to_owned(),
                _ => "this function".to_owned(),
            };
        };
        let (text, operation) = (&module[id].text, &instruction.operation);
        let mut values = self.blame.operands.iter();
        let mut with_value = |operand: &spirv_lens_llvm::Operand| match operand
            .local()
            .and_then(|_| values.next())
        {
            Some(value) if !operand.ty.scalar().is_number() || value.len() > 40 => {
                text[operand.span].to_owned()
            }
            Some(value) => value.clone(),
            None => text[operand.span].to_owned(),
        };
        let mut spelled = String::new();
        if let Some(callee) = operation.callee() {
            let name = callee
                .as_text()
                .and_then(spirv_lens_llvm::Builtin::decode)
                .map_or(format!("@{callee}"), |builtin| builtin.name);
            let arguments: Vec<String> = operation.arguments().iter().map(with_value).collect();
            spelled = format!("{}({})", abbreviate(&name, 50), arguments.join(", "));
        } else {
            let mut position = module
                .view(id)
                .instruction(instruction)
                .opcode_span()
                .unwrap_or(instruction.span)
                .start;
            let is_substituted = !matches!(operation.opcode, Opcode::Phi);
            for operand in operation
                .operands
                .iter()
                .filter(|operand| is_substituted && operand.local().is_some())
            {
                spelled += &text[Span::new(position, operand.span.start)];
                spelled += &with_value(operand);
                position = operand.span.end;
            }
            spelled += &text[Span::new(position, instruction.span.end)];
        }
        format!(
            "`{}`",
            abbreviate(
                &spelled.split_whitespace().collect::<Vec<_>>().join(" "),
                LONGEST_INSTRUCTION
            )
        )
    }

    /// The input, and what the two sides make of it.
    fn evidence(&self) -> String {
        let input = &self.finding.input;
        let outcome = match &self.finding.difference.symptom {
            Some(Symptom::Value { location, ir, spirv, is_garbage }) => {
                let is_undefined = *is_garbage || self.finding.difference.open.is_some();
                let got = if is_undefined {
                    "an undefined value".to_owned()
                } else {
                    self.pair.ir.spell_value(input, location.scalar, *spirv)
                };
                let (wanted, place) = (
                    self.pair.ir.spell_value(input, location.scalar, *ir),
                    self.pair.ir.spell_place(input, location.buffer, location.offset as i64),
                );
                match input.buffers()[location.buffer as usize].key {
                    Key::Result => {
                        format!("{place} is {wanted} in the IR, and {got} in the SPIR-V")
                    }
                    _ => format!("the IR leaves {wanted} in {place}, and the SPIR-V {got}"),
                }
            }
            Some(Symptom::Stops(stop)) => {
                format!("the IR runs to its end, and the SPIR-V {}", stop.cause)
            }
            Some(Symptom::MissesBarrier(_)) => {
                "the IR passes more barriers than the SPIR-V".to_owned()
            }
            Some(Symptom::Prints { ir, spirv, .. }) => format!(
                "the IR prints {:?}, and the SPIR-V {:?}",
                abbreviate(ir, 60),
                abbreviate(spirv, 60)
            ),
            None => "the IR is defined, and what the SPIR-V does depends on the device".to_owned(),
        };
        match conditions(self.pair, self.finding) {
            conditions if conditions.is_empty() => outcome,
            conditions => format!("{conditions} {outcome}"),
        }
    }

    fn spirv_text(&self, index: usize) -> String {
        let names = Names::new(self.sides.output, |_| None);
        abbreviate(&self.sides.output.instructions[index].text(|id| names.get(id)), 120)
    }

    /// The instructions that have a part, and the globals that they name.
    fn involved(&self) -> Vec<Span> {
        let (module, blame) = (self.sides.ir.module, self.blame);
        let mut spans = Vec::new();
        for &place in blame
            .place
            .iter()
            .chain(&blame.symptom)
            .chain(blame.clues.iter().map(|(place, _)| place))
        {
            spans.extend(self.sides.span(place));
            let (id, span) = match place {
                Place::Instruction(id, index) if let Some(function) = module[id].function() => {
                    (id, function.instructions()[index as usize].span)
                }
                Place::Item(id) if module[id].global().is_some() => (id, module[id].span),
                _ => continue,
            };
            spans.push(module.absolute(id, span));
            let globals = module[id]
                .references_in(span)
                .iter()
                .filter(|symbol| symbol.namespace == Namespace::Global);
            let variables = globals
                .filter_map(|symbol| module.definition_of(symbol))
                .filter(|&id| module[id].global().is_some());
            spans.extend(variables.map(|id| module.absolute(id, module[id].span)));
        }
        spans
    }
}

/// As in "with %a = 1, %b = 2".
pub(super) fn conditions(pair: &Pair, finding: &Finding) -> String {
    let input = &finding.input;
    let is_symptom = |buffer: u32, offset: u64| matches!(finding.difference.symptom, Some(Symptom::Value { location: Location { buffer: b, offset: o, .. }, .. }) if (b, o) == (buffer, offset));
    let mut values: Vec<(u32, u64, Scalar, u64)> = Vec::new();
    for (index, buffer) in (0..).zip(input.buffers()) {
        let matter = buffer.values().filter(|&(offset, scalar, bits)| {
            !scalar.is_pointer() && (bits != 0 || !is_symptom(index, offset))
        });
        values.extend(matter.map(|(offset, scalar, bits)| (index, offset, scalar, bits)));
    }
    let count = values.len();
    if count > MOST_VALUES {
        values.retain(|&(.., bits)| bits != 0);
    }
    let assignment = |&(buffer, offset, scalar, bits): &(u32, u64, Scalar, u64)| {
        format!("{} = {}", pair.ir.spell_place(input, buffer, offset as i64), spell(scalar, bits))
    };
    let mut parts: Vec<String> = values.iter().take(MOST_VALUES).map(assignment).collect();
    match values.len() {
        0 if count > 0 => parts.push("all zeros".to_owned()),
        listed @ 1..=MOST_VALUES if listed < count => parts.push("zeros elsewhere".to_owned()),
        listed if listed > MOST_VALUES => parts.push(counted(listed - MOST_VALUES, "more value")),
        _ => {}
    }
    if pair.ir.group_size.is_none() && input.launch.invocations() > 1
        || input.launch.groups != [1; 3]
    {
        parts.push(counted(input.launch.invocations() as usize, "invocation"));
    }
    if parts.is_empty() { String::new() } else { format!("with {}", parts.join(", ")) }
}
