use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Section};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::wording::code;

pub static RULE: Rule = Rule {
    instruction: Some(side_of_function),
    module: Some(order),
    ..Rule::new("syntax/section-order")
};

const SECTIONS: usize = Section::Functions as usize + 1;

fn side_of_function(_: &Context, instruction: Inst) -> Option<Finding> {
    let is_code = instruction.section().map(|section| section == Section::Functions);
    let message = match is_code {
        Some(is_code) if is_code == instruction.in_function() => return None,
        // The rest of a function whose first line is broken is one fault.
        Some(true)
            if instruction.previous().is_some_and(|before| {
                before.section().is_none_or(|section| section == Section::Functions)
            }) =>
        {
            return None;
        }
        Some(true) => "belongs inside a function",
        Some(false) => "belongs before the functions",
        None => {
            let is_prologue =
                |each: Inst| each.section().is_none() || each.is(Op::FunctionParameter);
            let mut before = std::iter::successors(
                instruction
                    .previous()
                    .filter(|_| instruction.is(Op::Variable) && instruction.in_function()),
                |each| each.previous(),
            );
            let blocker = before
                .find(|&each| each.is(Op::Variable) || !is_prologue(each))
                .filter(|each| !each.is(Op::Variable))?;
            if blocker.is(Op::Label)
                && blocker.previous().is_some_and(|each| is_prologue(each) || each.is(Op::Function))
            {
                return None;
            }
            "belongs at the start of the function's first block"
        }
    };
    Some(RULE.error(
        instruction,
        instruction.opcode_span(),
        format!("{} {message}", code(instruction.opcode_text())),
    ))
}

/// Blames the fewest instructions: those that are not in the longest run that is in order.
fn order(context: &Context, _: &[&Summary]) -> Vec<Finding> {
    let module = context.module;
    let placed = || {
        let heads = module.chunk_ids().flat_map(|chunk| {
            module.instructions_of(chunk).take(if module[chunk].is_function {
                1
            } else {
                usize::MAX
            })
        });
        heads.filter_map(|each| {
            Some((
                each,
                each.section()
                    .filter(|&section| (section == Section::Functions) == each.in_function())?,
            ))
        })
    };
    if placed().map(|(_, section)| section).is_sorted() {
        return Vec::new();
    }
    let placed: Vec<(Inst, Section)> = placed().collect();
    // For each section, the length and the last member of the longest run that ends in it.
    let (mut best, mut before) = ([(0, None); SECTIONS], Vec::new());
    for (index, &(_, section)) in placed.iter().enumerate() {
        let (length, last) =
            best[..=section as usize].iter().copied().max_by_key(|run| run.0).unwrap_or_default();
        before.push(last);
        best[section as usize] = (length + 1, Some(index));
    }
    let mut is_in_order = vec![false; placed.len()];
    let last = best.into_iter().max_by_key(|run| run.0).and_then(|run| run.1);
    std::iter::successors(last, |&index| before[index]).for_each(|index| is_in_order[index] = true);
    let starts_group = |&index: &usize| {
        !is_in_order[index]
            && (index == 0 || is_in_order[index - 1] || placed[index - 1].1 != placed[index].1)
    };
    let report = |index: usize| {
        let (instruction, section) = placed[index];
        let earlier = (0..index)
            .rev()
            .find(|&other| is_in_order[other])
            .filter(|&other| placed[other].1 > section);
        let other = earlier.or_else(|| (index..placed.len()).find(|&other| is_in_order[other]))?;
        let (side, other) = (if earlier.is_some() { "before" } else { "after" }, placed[other].0);
        let message = format!(
            "{} must come {side} every {}",
            code(instruction.opcode_text()),
            code(other.opcode_text())
        );
        let finding = RULE
            .error(instruction, instruction.opcode_span(), message)
            .related(other.opcode_span(), "such as this one");
        Some(finding.covering([other.span()]).with_symptom(Symptom::SectionOrder))
    };
    (0..placed.len()).filter(starts_group).take(1000).filter_map(report).collect()
}
