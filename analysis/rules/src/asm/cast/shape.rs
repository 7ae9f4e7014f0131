//! Casts of cooperative matrices, cooperative vectors and arrays, which have to keep their shape.

use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/shape") };

// The operands of the types of cooperative matrices.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;
const ACCUMULATOR: u64 = 2;

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let converts = instruction.opcode()?.class == "Conversion";
    let cast = Cast::of(instruction, |op| {
        converts || matches!(op, Op::CooperativeMatrixTransposeNV | Op::BitCastArrayQCOM)
    })?;
    let what = match (cast.from.op()?, cast.to.op()?) {
        (Op::TypeArray, Op::TypeArray) if cast.op == Op::BitCastArrayQCOM => array_change(&cast),
        (Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixKHR)
        | (Op::TypeCooperativeMatrixNV, Op::TypeCooperativeMatrixNV) => {
            matrix_change(context, instruction, &cast)
        }
        _ if is_vector_of_given_length(cast.from) && is_vector_of_given_length(cast.to) => {
            let changes = cast.op != Op::Bitcast && differs(&cast, 1, 1);
            if changes { Some("change the number of components") } else { None }
        }
        _ => None,
    };
    let message = format!(
        "`{}` cannot {}, but {} and the result {}",
        instruction.opcode_text(),
        what?,
        cast.source_is(),
        describe(cast.to)
    );
    Some(RULE.error(instruction, cast.source_span, message))
}

/// The type has had two names.
fn is_vector_of_given_length(ty: Inst) -> bool {
    matches!(ty.mnemonic(), "TypeVectorIdEXT" | "TypeCooperativeVectorNV")
}

fn matrix_change(context: &Context, instruction: Inst, cast: &Cast) -> Option<&'static str> {
    let declared = context.declared;
    let transposes = cast.op == Op::CooperativeMatrixTransposeNV
        || declared.decorations.has(instruction, "CooperativeMatrixTransposeEXT");
    if differs(cast, SCOPE, SCOPE) {
        return Some("change the scope of a matrix");
    }
    if transposes && (differs(cast, ROWS, COLUMNS) || differs(cast, COLUMNS, ROWS)) {
        return Some("give other than the matrix with its rows and columns swapped");
    }
    if !transposes && (differs(cast, ROWS, ROWS) || differs(cast, COLUMNS, COLUMNS)) {
        return Some("change the rows or the columns of a matrix");
    }
    let is_accumulator = |ty: Inst| ty.input(USE).and_then(Inst::constant) == Some(ACCUMULATOR);
    let may_convert = declared.has("CooperativeMatrixConversionsEXT")
        || (declared.has("CooperativeMatrixConversionsNV") && is_accumulator(cast.from));
    if differs(cast, USE, USE) && (!may_convert || cast.op == Op::Bitcast) {
        return Some("change the use of this matrix");
    }
    None
}

fn array_change(cast: &Cast) -> Option<&'static str> {
    let mut sizes = Vec::new();
    for array in [cast.from, cast.to] {
        let element = array.input_type(0)?;
        let bits = element.width()?;
        if bits != 32 && !(bits == 16 && element.is(Op::TypeFloat)) {
            return Some("take other elements than those of 32 bits, and floats of 16");
        }
        sizes.push(bits.checked_mul(array.length()?)?);
    }
    if sizes[0] == sizes[1] { None } else { Some("change the number of bits") }
}

/// Whether two operands of the types are constants, and not the same.
fn differs(cast: &Cast, of_source: usize, of_result: usize) -> bool {
    let value = |ty: Inst, index: usize| ty.input(index)?.constant();
    match (value(cast.from, of_source), value(cast.to, of_result)) {
        (Some(from), Some(to)) => from != to,
        _ => false,
    }
}
