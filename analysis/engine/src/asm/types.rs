//! The type of each value.

use spirv_lens_base::Source;
use spirv_lens_rules::asm::opencl_builtin;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Asm;
use crate::ValueType;

impl Asm<'_> {
    /// Every id that has a type, in the order of the text.
    pub fn value_types(&self) -> Vec<ValueType> {
        self.module.instructions().filter_map(|value| self.value_type(value)).collect()
    }

    pub(super) fn value_type(&self, value: Inst) -> Option<ValueType> {
        let ty = if value.is(Op::Function) { value.input(1) } else { value.ty() }
            .filter(|_| value.result().is_some())?;
        let pointee = value.points_to();
        let inferred = pointee.filter(|_| ty.pointee().is_none()).map(|(pointee, source)| {
            let what = if source.chain().is_some() {
                "the access chain"
            } else if source.ty().and_then(Inst::pointee).is_some() {
                "the typed pointer"
            } else {
                "the variable"
            };
            format!("{what} `{}` gives it the pointee `{}`", source.name(), pointee.spelled())
        });
        Some(ValueType {
            function: value
                .function()
                .map(|function| function.name().trim_start_matches('%').to_owned()),
            value: value.name().to_owned(),
            span: value.head(),
            ty: ty.spelled(),
            pointee: pointee.map(|(pointee, _)| pointee.spelled_as_ir()),
            storage_class: ty.storage_class(),
            source: Source::BuiltIn,
            evidence: inferred,
            casts: Vec::new(),
            selects: self.selects(value),
            constant: constant(value, &mut 0),
            builtin: opencl_builtin(value)
                .ok()
                .map(|builtin| builtin.encode().unwrap_or(builtin.name)),
            decorations: self.decorations(value),
        })
    }

    pub(super) fn decorations(&self, target: Inst) -> Vec<String> {
        let decorations = target
            .key()
            .into_iter()
            .flat_map(|id| self.checked().annotations(id))
            .filter(|each| each.opcode_text().contains("Decorate"));
        let describe = |decoration: Inst| {
            let words: Vec<&str> =
                decoration.operands()[1..].iter().map(|word| decoration.text_of(word)).collect();
            format!(
                "{}{}",
                if decoration.opcode_text().contains("Member") { "member " } else { "" },
                words.join(" ")
            )
        };
        decorations.map(describe).collect()
    }
}

/// The value of a constant, or the default of a specialization constant. `parts` bounds its length.
pub(super) fn constant(value: Inst, parts: &mut usize) -> Option<String> {
    const MOST_PARTS: usize = 64;
    *parts += 1;
    Some(match value.op()? {
        Op::ConstantTrue | Op::SpecConstantTrue => "true".to_owned(),
        Op::ConstantFalse | Op::SpecConstantFalse => "false".to_owned(),
        Op::Constant | Op::SpecConstant => value.text_of(value.operands().first()?).to_owned(),
        Op::ConstantNull => if value.ty()?.width().is_some() { "0" } else { "null" }.to_owned(),
        Op::ConstantComposite | Op::SpecConstantComposite => {
            let mut shown = Vec::new();
            for word in value.operands() {
                if *parts > MOST_PARTS {
                    shown.push("…".to_owned());
                    break;
                }
                shown.push(
                    value
                        .resolve(word)
                        .and_then(|part| constant(part, parts))
                        .unwrap_or_else(|| value.text_of(word).to_owned()),
                );
            }
            format!("{{{}}}", shown.join(", "))
        }
        _ => return None,
    })
}
