use spirv_lens_backend::Pointer;
use spirv_lens_base::{Span, abbreviate};
use spirv_lens_llvm::{Function, ItemId, LocalId, Opcode, Operand, Value};

use super::Ir;
use crate::Inlay;

const LONGEST: usize = 40;

impl Ir<'_> {
    pub fn inlays(&self, lines: Span) -> Vec<Inlay> {
        let mut inlays = Vec::new();
        for id in self
            .items_in(lines)
            .filter(|&id| self.module[id].is_definition() && self.target().is_ok())
        {
            let is_shown = |span: Span| self.module.absolute(id, span).meets(lines);
            let mut add = |offset: u32, text: String, is_type: bool| {
                inlays.push(Inlay { offset: self.module.start(id) + offset, text, is_type })
            };
            self.module[id]
                .function()
                .inspect(|function| self.inlays_of(id, function, &is_shown, &mut add));
        }
        inlays
    }

    fn inlays_of(
        &self,
        id: ItemId,
        function: &Function,
        is_shown: &dyn Fn(Span) -> bool,
        add: &mut dyn FnMut(u32, String, bool),
    ) {
        let pointee = |local: LocalId| {
            Some(abbreviate(
                &self.known_pointee(Pointer { item: id, local: Some(local) })?.0.to_string(),
                LONGEST,
            ))
        };
        let parameters = function.parameters.iter().filter(|each| {
            is_shown(each.span) && self.module[id].text[each.span].starts_with("ptr")
        });
        for (parameter, pointee) in parameters.filter_map(|each| Some((each, pointee(each.local)?)))
        {
            add(parameter.span.start + "ptr".len() as u32, format!("<{pointee}>"), true);
        }
        for instruction in function.instructions().iter().filter(|each| is_shown(each.span)) {
            // An `alloca` says what it points to.
            let named = instruction.result.filter(|&result| {
                instruction.operation.opcode != Opcode::Alloca
                    && !function.local(result).span.is_empty()
            });
            if let Some((result, pointee)) = named.zip(named.and_then(pointee)) {
                add(function.local(result).span.end, format!(": ptr<{pointee}>"), true);
            }
            let own = instruction.result.map(Operand::of_local);
            let mut pointers = Vec::from_iter(own.as_ref().map(|own| (own, instruction.span.end)));
            instruction.operation.walk(&mut |operand| {
                pointers.extend(
                    matches!(operand.value, Value::Expression(_))
                        .then_some((operand, operand.span.end)),
                )
            });
            for (path, end) in pointers
                .into_iter()
                .filter_map(|(pointer, end)| Some((self.selected_member(id, pointer)?, end)))
            {
                add(end, format!(" {}", abbreviate(&path, LONGEST)), false);
            }
        }
        for each in &self.checked().pointees(id).disagreements {
            let operand = &function.instructions()[each.instruction as usize].operation.operands
                [each.operand as usize];
            if is_shown(operand.span) {
                add(
                    operand.span.end,
                    format!(" as ptr<{}>", abbreviate(&each.wanted.untyped().to_string(), LONGEST)),
                    true,
                );
            }
        }
    }
}
