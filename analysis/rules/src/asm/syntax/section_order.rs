use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, Inst, Section};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::wording::code;

pub static RULE: Rule = Rule {
    instruction: Some(check_side_of_function),
    module: Some(check_order),
    ..Rule::new("syntax/section-order")
};

const SECTION_COUNT: usize = Section::Functions as usize + 1;
const MOST_FINDINGS: usize = 1000;

/// Finds code outside a function, a declaration inside one, and a variable after the code.
fn check_side_of_function(_: &Context, instruction: Inst) -> Option<Finding> {
    let place = match instruction.section() {
        Some(Section::Functions) if is_first_stray_code(instruction) => "inside a function",
        Some(Section::Functions) => return None,
        Some(_) if instruction.in_function() => "before the functions",
        None if is_first_late_variable(instruction) => "at the start of the function's first block",
        _ => return None,
    };
    let message = format!("{} belongs {place}", code(instruction.opcode_text()));
    Some(RULE.error(instruction, instruction.opcode_span(), message))
}

/// Whether it starts a run of code outside the functions. Such a run is one fault: most often it is
/// the rest of a function whose first line is broken.
fn is_first_stray_code(instruction: Inst) -> bool {
    if instruction.in_function() {
        return false;
    }
    let Some(previous) = instruction.previous() else { return true };
    !matches!(previous.section(), None | Some(Section::Functions))
}

/// Whether it starts a run of variables that is not at the start of the function's first block.
fn is_first_late_variable(instruction: Inst) -> bool {
    if !instruction.is(Op::Variable) || !instruction.in_function() {
        return false;
    }
    let mut earlier = std::iter::successors(instruction.previous(), |each| each.previous());
    let nearest = earlier.find(|&each| each.is(Op::Variable) || !may_precede_variables(each));
    match nearest {
        Some(nearest) => !nearest.is(Op::Variable) && !is_first_label(nearest),
        None => false,
    }
}

fn is_first_label(instruction: Inst) -> bool {
    let Some(previous) = instruction.previous() else { return false };
    instruction.is(Op::Label) && (previous.is(Op::Function) || may_precede_variables(previous))
}

/// A parameter, or what has no section of its own, such as `OpLine`.
fn may_precede_variables(instruction: Inst) -> bool {
    instruction.section().is_none() || instruction.is(Op::FunctionParameter)
}

/// An instruction outside the functions, or the first one of a function.
#[derive(Clone, Copy)]
struct Placed<'a> {
    instruction: Inst<'a>,
    section: Section,
}

/// Blames as few instructions as it can: those that have to move for all others to be in order.
fn check_order(context: &Context, _: &[&Summary]) -> Vec<Finding> {
    if top_level(context.module).is_sorted_by_key(|placed| placed.section) {
        return Vec::new();
    }
    let all: Vec<Placed> = top_level(context.module).collect();
    let stays = longest_ordered_subsequence(&all);

    // Neighbours of one section that all have to move are one fault.
    let continues_a_fault = |index: usize| {
        index > 0 && !stays[index - 1] && all[index - 1].section == all[index].section
    };
    (0..all.len())
        .filter(|&index| !stays[index] && !continues_a_fault(index))
        .take(MOST_FINDINGS)
        .filter_map(|index| report(&all, &stays, index))
        .collect()
}

/// Leaves out what has no section of its own, and what [`check_side_of_function`] blames.
fn top_level(module: &Assembly) -> impl Iterator<Item = Placed<'_>> {
    let instructions = module.chunk_ids().flat_map(|chunk| {
        let count = if module[chunk].is_function { 1 } else { usize::MAX };
        module.instructions_of(chunk).take(count)
    });
    instructions
        .filter_map(|instruction| Some(Placed { instruction, section: instruction.section()? }))
        .filter(|placed| (placed.section == Section::Functions) == placed.instruction.in_function())
}

/// Marks the most instructions that are in order among themselves.
fn longest_ordered_subsequence(all: &[Placed]) -> Vec<bool> {
    #[derive(Clone, Copy, Default)]
    struct Subsequence {
        length: usize,
        last: Option<usize>,
    }
    let longest = |candidates: &[Subsequence]| {
        candidates.iter().copied().max_by_key(|each| each.length).unwrap_or_default()
    };

    // For each section, the longest subsequence so far that ends in it.
    let mut ending_in = [Subsequence::default(); SECTION_COUNT];
    // For each instruction, the one before it in the longest subsequence that it ends.
    let mut predecessors = Vec::with_capacity(all.len());
    for (index, placed) in all.iter().enumerate() {
        let section = placed.section as usize;
        let extended = longest(&ending_in[..=section]);
        predecessors.push(extended.last);
        ending_in[section] = Subsequence { length: extended.length + 1, last: Some(index) };
    }

    let mut is_member = vec![false; all.len()];
    let mut next = longest(&ending_in).last;
    while let Some(index) = next {
        is_member[index] = true;
        next = predecessors[index];
    }
    is_member
}

/// Says which way the instruction at `index` has to move, past the nearest one that stays.
fn report(all: &[Placed], stays: &[bool], index: usize) -> Option<Finding> {
    let Placed { instruction, section } = all[index];
    let (side, other) = match (0..index).rfind(|&other| stays[other]) {
        Some(earlier) if all[earlier].section > section => ("before", earlier),
        _ => ("after", (index..all.len()).find(|&other| stays[other])?),
    };
    let other = all[other].instruction;
    let message = format!(
        "{} must come {side} every {}",
        code(instruction.opcode_text()),
        code(other.opcode_text())
    );
    let finding = RULE
        .error(instruction, instruction.opcode_span(), message)
        .related(other.opcode_span(), "such as this one")
        .covering([other.span()])
        .with_symptom(Symptom::SectionOrder);
    Some(finding)
}
