use rustc_hash::FxHashMap;
use spirv_lens_base::Symptom;
use spirv_lens_spirv::asm::{Inst, Key};
use spirv_lens_spirv::{Op, ReadModule};

use crate::Finding;
use crate::asm::edits::{delete, insert_after};
use crate::asm::{Context, Rule, Summary};
use crate::stages::{Direction, Stage, is_not_interpolated};
use crate::wording::code;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("global/stage-variable") };

const INTERPOLATIONS: [&str; 4] = ["Flat", "NoPerspective", "Centroid", "Sample"];

/// The decorations of one variable, each by its name.
type Decorations<'a> = Vec<(&'static str, Inst<'a>)>;

fn check(context: &Context, _: &[&Summary]) -> Vec<Finding> {
    if !context.is_vulkan || context.declared.decorations.has_groups() {
        return Vec::new();
    }
    let mut by_target: FxHashMap<Key, Decorations> = FxHashMap::default();
    for decoration in context.module.decorations().filter(|each| each.target.is(Op::Variable)) {
        let Some(target) = decoration.target.key() else { continue };
        by_target.entry(target).or_default().push((decoration.name, decoration.instruction));
    }
    let mut findings = Vec::new();
    for entry in context.module.header().filter(|each| each.is(Op::EntryPoint)) {
        let Some(stage) = entry.enumerant(0).and_then(Stage::of_execution_model) else { continue };
        for variable in entry.operands().iter().filter_map(|operand| entry.resolve(operand)) {
            let decorations = variable.key().and_then(|id| by_target.get(&id));
            let finding = check_variable(stage, variable, decorations.map_or(&[], Vec::as_slice));
            findings
                .extend(finding.map(|it| it.once_for(variable.name()).covering([variable.span()])));
        }
    }
    findings
}

fn check_variable(stage: Stage, variable: Inst, decorations: &[(&str, Inst)]) -> Option<Finding> {
    let direction = match variable.enumerant(0).filter(|_| variable.is(Op::Variable))? {
        "Input" => Direction::Input,
        "Output" => Direction::Output,
        _ => return None,
    };
    let name = code(variable.name());
    let find =
        |wanted: &[&str]| decorations.iter().find(|(name, _)| wanted.contains(name)).copied();
    if let Some((kind, decoration)) = find(&INTERPOLATIONS)
        && is_not_interpolated(stage, direction)
    {
        let message = format!("{name} is {direction} of a {stage} shader, which cannot be {kind}");
        let finding =
            RULE.error(decoration, decoration.span(), message).with_symptom(Symptom::Interpolation);
        return Some(finding.fix("Remove this decoration", vec![delete(decoration)]));
    }

    let ty = variable.ty()?.pointee()?;
    let scalar = ty.scalar();
    // spirv-val lets a vector of doubles pass.
    let is_exact = scalar.is(Op::TypeInt) || ty.width() == Some(64);
    if (stage, direction) == (Stage::Pixel, Direction::Input)
        && is_exact
        && find(&["Flat", "PerVertexKHR", "ExplicitInterpAMD"]).is_none()
    {
        let message = format!(
            "{name} is an integer or a double, so as an input of a pixel shader it has to be Flat"
        );
        let added = format!("OpDecorate {} Flat", variable.name());
        let edits = decorations.last().map(|&(_, last)| vec![insert_after(last, None, &added)]);
        let finding =
            RULE.error(variable, variable.head(), message).with_symptom(Symptom::Interpolation);
        return Some(finding.fix("Decorate it as Flat", edits));
    }
    let is_number = scalar.width().is_some();
    if stage != Stage::Compute && is_number && find(&["Location", "BuiltIn"]).is_none() {
        let message = format!("{name} is {direction} of a {stage} shader, and has no Location");
        return Some(RULE.error(variable, variable.head(), message));
    }
    None
}
