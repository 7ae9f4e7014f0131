use super::variable::Variable;
use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};
use spirv_lens_base::Symptom;

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("builtin/variable-type") };

fn check(check: &Check) -> Vec<Finding> {
    let finding = Variable::of(check.module, check.id).and_then(|variable| {
        let required = variable.required_type(check).filter(|required| *required != variable.global.ty)?;
        let message = format!("the builtin {} must be {}", variable.describe(), code(required));
        let span = check.span(variable.global.type_span);
        Some(if check.is_shader() {
            RULE.finding(Claim::Invalid, span, message)
                .covering([check.whole(check.id)])
                .with_symptom(Symptom::VulkanBuiltIn)
        } else {
            RULE.finding(Claim::Advice, span, message)
                .note("llc and spirv-val accept it, but an OpenCL driver or the Khronos translator reads other bytes")
        })
    });
    Vec::from_iter(finding)
}
