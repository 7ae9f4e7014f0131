use spirv_lens_base::Symptom;

use super::variable::Variable;
use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("builtin/variable-type") };

fn check(check: &Check) -> Vec<Finding> {
    let Some(variable) = Variable::of(check.module, check.id) else { return Vec::new() };
    let Some(required) = variable.required_type(check) else { return Vec::new() };
    if variable.global.ty == required {
        return Vec::new();
    }
    let span = check.span(variable.global.type_span);
    let message = format!("the builtin {} must be {}", variable.describe(), code(required));
    if check.is_shader() {
        let finding = RULE.finding(Claim::Invalid, span, message).covering([check.whole(check.id)]);
        return vec![finding.with_symptom(Symptom::VulkanBuiltIn)];
    }
    let note = "llc and spirv-val accept it, but an OpenCL driver or the Khronos translator reads \
                other bytes";
    vec![RULE.finding(Claim::Advice, span, message).note(note)]
}
