//! The constrained float intrinsics, in the default environment: it rounds to the nearest, and
//! nothing reads its flags.

use spirv_lens_llvm::Operand;
use spirv_lens_llvm::view::{Node, OperationView};

use super::function::Scope;
use crate::code::{FloatOp, Lowered, Relations, Rounding, Unmodelled, Value};
use crate::library::{Call, Modifiers};

impl<'a> Scope<'a> {
    /// `name` is without its `llvm.experimental.constrained.` and its types.
    pub(super) fn constrained(
        &self,
        name: &str,
        view: OperationView<'a>,
        call: Call,
    ) -> Lowered<Value> {
        let code = self.code;
        let words = self.metadata_words(view.operation.arguments());
        // The argument does not set the mode. It says that something else has.
        if let Some(mode) = words.iter().find(|word| word.starts_with("round."))
            && !matches!(mode.as_str(), "round.tonearest" | "round.dynamic")
        {
            return Err(Unmodelled(format!("an environment with the rounding mode `{mode}`")));
        }
        let float = |op: FloatOp| call.each(|[x, y]| code.float(op, x, y));
        match name {
            "fadd" => float(FloatOp::Add),
            "fsub" => float(FloatOp::Sub),
            "fmul" => float(FloatOp::Mul),
            "fdiv" => float(FloatOp::Div),
            "frem" => call.each(|[x, y]| code.exact(libm::fmod, x, y)),
            "fptosi" | "sitofp" | "fptrunc" | "fpext" => call.converted(true, true),
            "fptoui" | "uitofp" => call.converted(false, false),
            "fcmp" | "fcmps" => {
                let Some(relations) = words.first().and_then(|word| relations_named(word)) else {
                    return call.unknown();
                };
                call.each(|[x, y]| code.compare(relations, x, y))
            }
            _ => self.intrinsic(name, view, call),
        }
    }

    /// `llvm.fptrunc.round`, whose argument does set the mode.
    pub(super) fn truncate_rounding(&self, view: OperationView<'a>, call: Call) -> Lowered<Value> {
        let words = self.metadata_words(view.operation.arguments());
        let rounding = match words.concat().as_str() {
            "round.tonearest" => Rounding::NearestEven,
            "round.towardzero" => Rounding::TowardZero,
            "round.upward" => Rounding::Up,
            "round.downward" => Rounding::Down,
            mode => return Err(Unmodelled(format!("the rounding mode `{mode}`"))),
        };
        let modifiers = Modifiers { rounding: Some(rounding), ..call.modifiers };
        Call { modifiers, ..call }.converted(true, true)
    }

    /// The texts of the arguments such as `metadata !"round.dynamic"`.
    fn metadata_words(&self, arguments: &[Operand]) -> Vec<String> {
        let mut words = Vec::new();
        for argument in arguments {
            if let Some(Node::Text(word)) = self.view.metadata_argument(argument) {
                words.push(word.to_string());
            }
        }
        words
    }
}

/// By a predicate such as `oeq`.
fn relations_named(predicate: &str) -> Option<Relations> {
    let ordered = |comparison: &str| match comparison {
        "eq" => Some(Relations::EQUAL),
        "gt" => Some(Relations::GREATER),
        "ge" => Some(Relations::GREATER | Relations::EQUAL),
        "lt" => Some(Relations::LESS),
        "le" => Some(Relations::LESS | Relations::EQUAL),
        "ne" => Some(Relations::LESS | Relations::GREATER),
        _ => None,
    };
    match predicate.split_at_checked(1)? {
        ("o", "rd") => Some(!Relations::UNORDERED),
        ("u", "no") => Some(Relations::UNORDERED),
        ("o", comparison) => ordered(comparison),
        ("u", comparison) => Some(ordered(comparison)? | Relations::UNORDERED),
        _ => None,
    }
}
