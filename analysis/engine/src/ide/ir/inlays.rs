//! What the text does not say: each pointer's pointee, the member that it selects, and its casts.

use spirv_lens_backend::Pointer;
use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::{Function, Instruction, ItemId, LocalId, Opcode, Operand, Value};

use super::tokens::items_in;
use crate::check::Ir;
use crate::ide::answers::Inlay;
use crate::views::types::ir::known_pointee;
use crate::views::types::selection::selected_member;

const LONGEST: usize = 40;

pub fn inlays(ir: Ir, lines: Span) -> Vec<Inlay> {
    if ir.target().is_err() {
        return Vec::new();
    }
    let mut inlays = Vec::new();
    for id in items_in(ir.module, lines) {
        if let Some(function) = ir.module[id].function()
            && function.body.is_some()
        {
            let mut hints = Hints { ir, id, function, lines, inlays: &mut inlays };
            hints.add_all();
        }
    }
    inlays
}

/// Collects the inlays of one function. Spans and offsets count from its start, but for `lines`.
struct Hints<'a> {
    ir: Ir<'a>,
    id: ItemId,
    function: &'a Function,
    lines: Span,
    inlays: &'a mut Vec<Inlay>,
}

impl Hints<'_> {
    fn add_all(&mut self) {
        self.add_parameter_pointees();
        for instruction in self.function.instructions() {
            if self.is_shown(instruction.span) {
                self.add_result_pointee(instruction);
                self.add_selected_members(instruction);
            }
        }
        self.add_casts();
    }

    fn add_parameter_pointees(&mut self) {
        let text = &self.ir.module[self.id].text;
        for parameter in &self.function.parameters {
            // A typed pointer, such as `float*`, says what it points to.
            if self.is_shown(parameter.span)
                && text[parameter.span].starts_with("ptr")
                && let Some(pointee) = self.pointee(parameter.local)
            {
                self.add_type(parameter.span.start + "ptr".len() as u32, format!("<{pointee}>"));
            }
        }
    }

    fn add_result_pointee(&mut self, instruction: &Instruction) {
        let Some(result) = instruction.result else { return };
        let name = self.function.local(result).span;
        // An `alloca` says what it points to.
        if instruction.operation.opcode == Opcode::Alloca || name.is_empty() {
            return;
        }
        if let Some(pointee) = self.pointee(result) {
            self.add_type(name.end, format!(": ptr<{pointee}>"));
        }
    }

    fn add_selected_members(&mut self, instruction: &Instruction) {
        if let Some(result) = instruction.result {
            self.add_selected_member(&Operand::of_local(result), instruction.span.end);
        }
        instruction.operation.walk(&mut |operand| {
            if matches!(operand.value, Value::Expression(_)) {
                self.add_selected_member(operand, operand.span.end);
            }
        });
    }

    fn add_selected_member(&mut self, pointer: &Operand, within: u32) {
        let Some(path) = selected_member(self.ir, self.id, pointer) else { return };
        let offset = self.ir.module.start(self.id) + within;
        let text = format!(" {}", abbreviate(&path, LONGEST));
        self.inlays.push(Inlay { offset, text, is_type: false });
    }

    /// At each use that wants another pointee.
    fn add_casts(&mut self) {
        for cast in &self.ir.pointees(self.id).disagreements {
            let user = &self.function.instructions()[cast.instruction as usize];
            let operand = &user.operation.operands[cast.operand as usize];
            if self.is_shown(operand.span) {
                let wanted = abbreviate(&cast.wanted.untyped().to_string(), LONGEST);
                self.add_type(operand.span.end, format!(" as ptr<{wanted}>"));
            }
        }
    }

    fn add_type(&mut self, within: u32, text: String) {
        let offset = self.ir.module.start(self.id) + within;
        self.inlays.push(Inlay { offset, text, is_type: true });
    }

    fn pointee(&self, local: LocalId) -> Option<String> {
        let pointee = known_pointee(self.ir, Pointer { item: self.id, local: Some(local) })?;
        Some(abbreviate(&pointee.to_string(), LONGEST))
    }

    fn is_shown(&self, span: Span) -> bool {
        self.ir.module.absolute(self.id, span).meets(self.lines)
    }
}
