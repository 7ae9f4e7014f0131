//! Compares the bytes that each access chain of the output addresses with those of its
//! `getelementptr`.

use spirv_lens_base::{MAX_NESTING, OptLevel};
use spirv_lens_llvm::{self as llvm, FloatKind, ItemId, Name, Namespace, Opcode, Operation, Type};
use spirv_lens_spirv::{Id, Instruction, Op};

use crate::ir::{Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { output: Some(check), ..Rule::new("access-chain/wrong-offset") };

/// A constant number of bytes, and the stride of each index that is computed at run time.
#[derive(Debug, Default, PartialEq, Eq)]
struct Reach {
    constant: i64,
    strides: Vec<u64>,
    /// A constant index is past the end of its array or vector.
    overruns: bool,
}

fn check(output: &Output) -> Vec<Finding> {
    let module = output.context.module;
    // With optimisation, llc moves parts of an offset from one `getelementptr` to another.
    let is_literal = output.context.is_shader()
        && output.context.target.is_some_and(|target| target.opt_level == OptLevel::default());
    let instructions = module
        .definitions()
        .filter(|_| is_literal)
        .flat_map(|(id, function)| function.instructions().iter().map(move |each| (id, each)));
    let report = |(id, instruction): (ItemId, &llvm::Instruction)| {
        let (meant, actual) = compare(output, id, instruction).filter(|(meant, actual)| {
            (meant.constant, &meant.strides) != (actual.constant, &actual.strides)
        })?;
        let span = module.absolute(id, instruction.span);
        let message = format!(
            "this addresses {}, but its access chain addresses {}",
            describe(&meant),
            describe(&actual)
        );
        let finding = RULE
            .finding(Claim::Silent, span, message)
            .note("llc and spirv-val accept it, so this is a bug in the backend");
        Some(Finding { site: Some(span), ..finding })
    };
    instructions.filter_map(report).collect()
}

/// Whether the access chain for a finding's instruction misses what the IR addresses.
pub(super) fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let compared = output
        .instruction_of(finding)
        .and_then(|(id, _, instruction)| compare(output, id, instruction));
    let Some((meant, actual)) = compared.filter(|(meant, actual)| meant != actual) else {
        return false;
    };
    finding.diagnostic.notes.push(if actual.overruns {
        "the access chain in the output has an index that is out of bounds".to_owned()
    } else {
        format!("the IR addresses {}, and the output {}", describe(&meant), describe(&actual))
    });
    true
}

fn describe(reach: &Reach) -> String {
    format!(
        "byte {}{}",
        reach.constant,
        reach.strides.iter().map(|stride| format!(" + {stride} × index")).collect::<String>()
    )
}

/// What a `getelementptr`, or the constant one that a load or a store goes through, reaches in the
/// IR and in the output.
fn compare(output: &Output, id: ItemId, instruction: &llvm::Instruction) -> Option<(Reach, Reach)> {
    let is_gep = |operation: &&Operation| operation.opcode == Opcode::GetElementPtr;
    let is_chain =
        |each: &&Instruction| matches!(each.op(), Some(Op::AccessChain | Op::InBoundsAccessChain));
    let mut made = output.made_from(output.context.module.absolute(id, instruction.span));
    let (gep, actual) = if is_gep(&&instruction.operation) {
        (&instruction.operation, reach_of(output, made.rfind(is_chain)?)?)
    } else {
        let gep = instruction.operation.access()?.0.operation(None).filter(is_gep)?;
        let pointer = made.find(|each| each.is(Op::Load) || each.is(Op::Store))?.id(0)?;
        // The backend may add a chain that goes down to a first member.
        let chain = |id: Id| output.binary.definition(id).filter(is_chain);
        let reaches = std::iter::successors(chain(pointer), |each| chain(each.id(0)?))
            .take(MAX_NESTING as usize)
            .map(|each| reach_of(output, each));
        let moves = reaches
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .find(|reach| *reach != Reach::default());
        (gep, moves.unwrap_or_default())
    };
    let offset = output.context.layout().offset(gep)?;
    let mut strides: Vec<u64> = offset.scaled.iter().map(|&(_, stride)| stride).collect();
    strides.sort_unstable();
    Some((Reach { constant: offset.constant, strides, overruns: false }, actual))
}

fn reach_of(output: &Output, chain: &Instruction) -> Option<Reach> {
    let (binary, layout) = (output.binary, output.context.layout());
    let mut ty = binary.type_of(chain.id(0)?)?.id(1)?;
    let mut reach = Reach::default();
    for index in (1..chain.operands.len()).filter_map(|position| chain.id(position)) {
        let (container, constant) = (binary.definition(ty)?, binary.constant(index));
        let in_ir = || in_ir(output, ty, &mut 0);
        if container.is(Op::TypeStruct) {
            let declared = output.declared_layout(ty, constant).map(u64::cast_signed);
            reach.constant = reach.constant.checked_add(
                declared.or_else(|| layout.start_of(&in_ir()?, constant?.cast_signed()))?,
            )?;
            ty = container.id(constant? as usize)?;
            continue;
        }
        let stride =
            output.declared_layout(ty, None).or_else(|| layout.size(in_ir()?.member(0)?))?;
        match (constant, binary.definition(index)?) {
            (Some(constant), _) => {
                reach.constant = reach
                    .constant
                    .checked_add(constant.cast_signed().checked_mul(stride.cast_signed())?)?;
                reach.overruns |= container
                    .integer(1)
                    .or_else(|| binary.constant(container.id(1)?))
                    .is_some_and(|length| constant >= length);
            }
            // The backend turns a byte offset into an index by dividing it.
            (_, division) if division.is(Op::UDiv) && output.same_source(index, chain.result?) => {
                reach.strides.push(stride.checked_div(binary.constant(division.id(1)?)?)?);
            }
            _ => reach.strides.push(stride),
        }
        ty = container.id(0)?;
    }
    reach.strides.sort_unstable();
    Some(reach)
}

/// The IR type with the layout of a SPIR-V type that declares none. `visited` bounds the work.
fn in_ir(output: &Output, id: Id, visited: &mut u32) -> Option<Type> {
    *visited += 1;
    let ty = output.binary.definition(id).filter(|_| *visited < MAX_NESTING)?;
    let named = output
        .binary
        .name(id)
        .map(Name::text)
        .filter(|name| output.context.module.find(Namespace::Type, name).is_some());
    Some(match (ty.op()?, named) {
        (Op::TypeStruct, Some(name)) => Type::named(name),
        (Op::TypeStruct, None) => Type::structure(
            ty.uses().map(|member| in_ir(output, member, visited)).collect::<Option<_>>()?,
            false,
        ),
        (Op::TypeBool, _) => Type::I1,
        (Op::TypeInt, _) => Type::Integer(ty.integer(0)? as u32),
        (Op::TypeFloat, _) => Type::Float(FloatKind::from_bits(ty.integer(0)? as u32)?),
        (Op::TypeVector, _) => Type::vector(ty.integer(1)?, in_ir(output, ty.id(0)?, visited)?),
        (Op::TypeArray | Op::TypeRuntimeArray, _) => Type::array(
            ty.id(1).map_or(Some(0), |length| output.binary.constant(length))?,
            in_ir(output, ty.id(0)?, visited)?,
        ),
        _ => return None,
    })
}
