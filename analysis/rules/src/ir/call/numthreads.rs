use spirv_lens_base::Symptom;

use crate::ir::shader::stage_of;
use crate::ir::{Check, Rule};
use crate::stages::Stage;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("call/numthreads") };

const EXAMPLE: &str =
    "write the threads in three dimensions, as in `\"hlsl.numthreads\"=\"8,8,1\"`";

fn check(check: &Check) -> Vec<Finding> {
    Vec::from_iter(finding(check))
}

fn finding(check: &Check) -> Option<Finding> {
    let function =
        check.function.filter(|_| check.is_for_vulkan() && check.item.is_definition())?;
    let stage = stage_of(check.module, function)?;
    let name = check.name_of(check.id);
    let has_other_size =
        function.attachments.iter().any(|each| each.name == "reqd_work_group_size")
            || check.module.named_metadata("spirv.ExecutionMode").is_some();
    let (message, note) = match (stage, check.module.text_attribute(function, "hlsl.numthreads")) {
        (Stage::Compute, None) if !has_other_size => {
            (format!("the compute shader {name} has no `\"hlsl.numthreads\"`"), EXAMPLE)
        }
        (Stage::Compute, Some(threads)) if !has_three_sizes(threads) => {
            (format!("the `\"hlsl.numthreads\"` of {name} are not three numbers above 0"), EXAMPLE)
        }
        (Stage::Vertex | Stage::Pixel, Some(_)) => (
            format!("{name} is a {stage} shader, which has no workgroups"),
            "remove its `\"hlsl.numthreads\"`",
        ),
        _ => return None,
    };
    let finding = RULE.finding(Claim::Invalid, check.head(check.id), message).note(note);
    Some(finding.with_symptom(Symptom::WorkgroupSize))
}

/// The backend reads the first three.
fn has_three_sizes(threads: &str) -> bool {
    let is_size = |size: &&str| size.trim().parse::<u32>().is_ok_and(|size| size > 0);
    threads.split(',').take(3).filter(is_size).count() == 3
}
