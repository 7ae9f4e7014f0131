use spirv_lens_base::{Edit, Span};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Chain, Inst, Key};

use super::reached;
use crate::Finding;
use crate::asm::edits::insert_after;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/result-type") };

/// What the result of a chain has to point to.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    class: &'static str,
    pointee: Inst<'a>,
}

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let chain = instruction.chain()?;
    let result = instruction.ty()?;
    let class = instruction.resolve(chain.base)?.ty()?.storage_class()?;
    // An index that selects nothing is left to `access-chain/index`.
    let (steps, None) = instruction.walk(chain) else { return None };
    let wanted = Wanted { class, pointee: reached(chain, &steps)? };

    let message = mismatch(instruction, chain, result, wanted)?;
    let span = instruction.span_of(instruction.result_type()?);
    let finding = RULE.error(instruction, span, message);
    // spirv-val does not look inside an `OpSpecConstantOp`, and the Khronos translator writes such
    // chains.
    if instruction.is(Op::SpecConstantOp) {
        return Some(finding.softened());
    }
    if !chain.is_untyped
        && instruction.in_function()
        && let Some((name, edits)) = retype(context, span, wanted)
        // With two definitions of one id, the right type can have the name of the wrong one.
        && name != result.name()
    {
        let title = format!("Make the result type {name}");
        // Another pointee may as well mean that an index is wrong, unless the uses say otherwise.
        if result.pointee() == Some(wanted.pointee) || is_only_accessed_as(instruction, wanted) {
            return Some(finding.fix(title, edits));
        }
        return Some(finding.guess(title, edits));
    }
    Some(finding)
}

fn mismatch(instruction: Inst, chain: Chain, result: Inst, wanted: Wanted) -> Option<String> {
    if chain.is_untyped && !result.is(Op::TypeUntypedPointerKHR) {
        return Some(format!(
            "an untyped chain gives an untyped pointer, and the result type is {}",
            describe(result)
        ));
    }
    let Some(class) = result.storage_class() else {
        return Some(format!(
            "an access chain gives a pointer, and the result type is {}",
            describe(result)
        ));
    };
    if class != wanted.class {
        return Some(format!(
            "the result type {} points into {class}, but the base {} into {}",
            code(result.name()),
            code(instruction.text_of(chain.base)),
            wanted.class
        ));
    }
    if let Some(pointee) = result.pointee()
        && pointee != wanted.pointee
    {
        return Some(format!(
            "the indices lead to {}, but the result type points to {}",
            describe(wanted.pointee),
            describe(pointee)
        ));
    }
    None
}

/// Whether each use of the chain in its function loads or stores the wanted pointee.
fn is_only_accessed_as(chain: Inst, wanted: Wanted) -> bool {
    let Some(id) = chain.key() else { return false };
    let uses_chain = |user: &Inst| user.operands().iter().any(|operand| operand.id() == Some(id));
    chain.module.instructions_of(chain.chunk).filter(uses_chain).all(|user| {
        let accessed = match user.op() {
            Some(Op::Load) => user.ty(),
            Some(Op::Store) => user.input(1).and_then(Inst::ty),
            _ => None,
        };
        accessed == Some(wanted.pointee)
    })
}

/// The name of the right pointer type, and the edits that write it at `span`. A type that the
/// module lacks is declared under the name that spirv-dis would give it, unless that is taken.
fn retype(context: &Context, span: Span, wanted: Wanted) -> Option<(String, Vec<Edit>)> {
    let Wanted { class, pointee } = wanted;
    if let Some(name) = context.pointer_type(class, pointee) {
        return Some((name.to_owned(), vec![Edit::replace(span, name)]));
    }
    let name = format!("%_ptr_{class}_{}", &pointee.name()[1..]);
    if context.module.definition(Key::of(&name)).is_some() {
        return None;
    }
    let operation = format!("OpTypePointer {class} {}", pointee.name());
    let edits = vec![insert_after(pointee, Some(&name), &operation), Edit::replace(span, &name)];
    Some((name, edits))
}
