use spirv_lens_base::Edit;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Key};

use crate::Finding;
use crate::asm::context::insert_after;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/result-type") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let (chain, result) = instruction.chain().zip(instruction.ty())?;
    let class = instruction.resolve(chain.base)?.ty()?.storage_class()?;
    let (steps, None) = instruction.walk(chain) else { return None };
    let (reached, is_untyped) =
        (steps.last().map(|last| last.selected).or(chain.container)?, chain.is_untyped);
    let message = match (result.storage_class(), result.pointee()) {
        _ if is_untyped && !result.is(Op::TypeUntypedPointerKHR) => {
            format!(
                "an untyped chain gives an untyped pointer, and the result type is {}",
                describe(result)
            )
        }
        (None, _) => {
            format!("an access chain gives a pointer, and the result type is {}", describe(result))
        }
        (Some(own), _) if own != class => format!(
            "the result type {} points into {own}, but the base {} into {class}",
            code(result.name()),
            code(instruction.text_of(chain.base))
        ),
        (_, Some(pointee)) if pointee != reached => {
            format!(
                "the indices lead to {}, but the result type points to {}",
                describe(reached),
                describe(pointee)
            )
        }
        _ => return None,
    };
    let span = instruction.span_of(instruction.result_type()?);
    let finding = RULE.error(instruction, span, message);
    // spirv-val does not look inside an `OpSpecConstantOp`, and the Khronos translator writes such
    // chains.
    if instruction.is(Op::SpecConstantOp) {
        return Some(finding.softened());
    }
    if is_untyped || !instruction.in_function() {
        return Some(finding);
    }
    let (name, declaration) = match context.pointer_type(class, reached) {
        Some(known) => (known.to_owned(), None),
        None => {
            let name = format!("%_ptr_{class}_{}", &reached.name()[1..]);
            let declaration = insert_after(
                reached,
                &format!("{name} = OpTypePointer {class} {}", reached.name()),
            );
            (name, Some(declaration))
        }
    };
    let is_free = declaration.is_none() || context.module.definition(Key::of(&name)).is_none();
    // With two definitions of one id, the right type can have the name of the wrong one.
    let edits = (is_free && name != result.name())
        .then(|| declaration.into_iter().chain([Edit::replace(span, &name)]).collect());
    Some(finding.fix(format!("Make the result type {name}"), edits))
}
