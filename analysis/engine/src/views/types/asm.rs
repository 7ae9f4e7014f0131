//! The type of each value of a SPIR-V module.

use spirv_lens_base::Source;
use spirv_lens_rules::asm::opencl_builtin;
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use super::ValueType;
use super::access_chain::selection;
use crate::check::Asm;

/// How many parts of a composite constant are shown.
const MOST_PARTS: usize = 64;

/// Every id that has a type, in the order of the text.
pub(super) fn value_types(asm: Asm) -> Vec<ValueType> {
    asm.module.instructions().filter_map(|value| value_type(asm, value)).collect()
}

pub(crate) fn value_type(asm: Asm, value: Inst) -> Option<ValueType> {
    value.result()?;
    let ty = if value.is(Op::Function) { value.input(1)? } else { value.ty()? };
    let function = value.function().map(|function| function.name().trim_start_matches('%'));
    let builtin = opencl_builtin(value).ok();
    let mut found = ValueType {
        function: function.map(str::to_owned),
        value: value.name().to_owned(),
        span: value.head(),
        ty: ty.spelled(),
        storage_class: ty.storage_class(),
        source: Source::BuiltIn,
        selects: selection(asm, value).map(|selection| selection.to_string()),
        constant: constant(value),
        builtin: builtin.map(|builtin| builtin.encode().unwrap_or(builtin.name)),
        decorations: decorations(asm, value),
        ..ValueType::default()
    };
    if let Some((pointee, source)) = value.points_to() {
        found.pointee = Some(pointee.spelled_as_ir());
        let is_untyped = ty.pointee().is_none();
        if is_untyped {
            found.evidence = Some(evidence(pointee, source));
        }
    }
    Some(found)
}

fn evidence(pointee: Inst, source: Inst) -> String {
    let what = if source.chain().is_some() {
        "the access chain"
    } else if source.ty().and_then(Inst::pointee).is_some() {
        "the typed pointer"
    } else {
        "the variable"
    };
    format!("{what} `{}` gives it the pointee `{}`", source.name(), pointee.spelled())
}

/// As in `Binding 0` and `member 1 Offset 16`.
pub(crate) fn decorations(asm: Asm, target: Inst) -> Vec<String> {
    let mut described = Vec::new();
    for decoration in asm.annotations(target) {
        if !decoration.is_decoration() {
            continue;
        }
        let mut words = Vec::new();
        if decoration.is_member_decoration() {
            words.push("member");
        }
        words.extend(decoration.operands()[1..].iter().map(|word| decoration.text_of(word)));
        described.push(words.join(" "));
    }
    described
}

/// The value of a constant, or the default of a specialization constant.
pub(crate) fn constant(value: Inst) -> Option<String> {
    spell_constant(value, &mut 0)
}

fn spell_constant(value: Inst, parts_shown: &mut usize) -> Option<String> {
    *parts_shown += 1;
    let text = match value.op()? {
        Op::ConstantTrue | Op::SpecConstantTrue => "true",
        Op::ConstantFalse | Op::SpecConstantFalse => "false",
        Op::Constant | Op::SpecConstant => value.text_of(value.operands().first()?),
        Op::ConstantNull if value.ty()?.width().is_some() => "0",
        Op::ConstantNull => "null",
        Op::ConstantComposite | Op::SpecConstantComposite => {
            return Some(spell_composite(value, parts_shown));
        }
        _ => return None,
    };
    Some(text.to_owned())
}

fn spell_composite(value: Inst, parts_shown: &mut usize) -> String {
    let mut parts = Vec::new();
    for word in value.operands() {
        if *parts_shown > MOST_PARTS {
            parts.push("…".to_owned());
            break;
        }
        let spelled = value.resolve(word).and_then(|part| spell_constant(part, parts_shown));
        parts.push(spelled.unwrap_or_else(|| value.text_of(word).to_owned()));
    }
    format!("{{{}}}", parts.join(", "))
}
