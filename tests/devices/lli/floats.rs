//! `half`, `float` and `double`.

use super::{call, call_for_pair, compare, spell};
use crate::support::table::Table;
use crate::support::values::Tolerance::Ulps;
use crate::support::values::Type;

#[test]
fn floats() {
    let mut table = Table::default();
    for t in ["f16", "f32", "f64"] {
        instructions(&mut table, t);
        flags(&mut table, t);
        exact_intrinsics(&mut table, t);
        inexact_intrinsics(&mut table, t);
    }
    compare(&table);
}

fn instructions(table: &mut Table, t: &str) {
    let ty = spell(Type::parse(t));
    for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
        table.add(&format!("{t} {t} {t}"), &format!("$r = {op} {ty} $a, $b"));
        table.add(&format!("{t} {t}:tame {t}:tame"), &format!("$r = {op} {ty} $a, $b"));
    }
    table.add(&format!("{t} {t}"), &format!("$r = fneg {ty} $a"));
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ')
    {
        table.add(&format!("i1 {t} {t}"), &format!("$r = fcmp {predicate} {ty} $a, $b"));
    }
}

/// `nnan` and `ninf` rule out a class of floats, in the operands and in the result.
fn flags(table: &mut Table, t: &str) {
    let ty = spell(Type::parse(t));
    for (flag, classes) in [("nnan", 0x3), ("ninf", 0x204)] {
        let code = format!(
            "$r = fmul {flag} {ty} $a, $b
             $plain = fmul {ty} $a, $b
             $in_a = call i1 @llvm.is.fpclass({ty} $a, i32 {classes})
             $in_b = call i1 @llvm.is.fpclass({ty} $b, i32 {classes})
             $in_result = call i1 @llvm.is.fpclass({ty} $plain, i32 {classes})
             $in_operand = or i1 $in_a, $in_b
             $poison = or i1 $in_operand, $in_result"
        );
        table.add(&format!("{t} {t} {t}"), &code);
    }
}

fn exact_intrinsics(table: &mut Table, t: &str) {
    let (unary, binary) = (&format!("{t} {t}"), &format!("{t} {t} {t}"));
    for name in "fabs sqrt floor ceil trunc round roundeven rint nearbyint canonicalize".split(' ')
    {
        call(table, unary, name, "");
    }
    for name in ["copysign", "minimum", "maximum", "minimumnum", "maximumnum"] {
        call(table, binary, name, "");
    }
    // Which zero they give is open, and so is what they make of a signalling NaN.
    for name in ["minnum", "maxnum"] {
        call(table, &format!("{t} {t}:tame {t}:tame"), name, "").within(Ulps(0));
    }
    call(table, &format!("{binary} {t}"), "fma", "");
    call(table, &format!("{t} {t}:tame {t}:tame {t}:tame"), "fma", "");
    call(table, &format!("{t} {t}:positive {t}:positive {t}:positive"), "fmuladd", "")
        .within(Ulps(1));
    call(table, &format!("{unary} i32"), "ldexp", "");
    call(table, &format!("{unary} i32:small"), "ldexp", "");
    call_for_pair(table, [t, "i32"], &format!("{t}:tame"), "frexp");
    // `lli` cannot compile it for `half`.
    if t != "f16" {
        call_for_pair(table, [t, t], t, "modf");
    }
    for class in 0..10 {
        call(table, &format!("i1 {t}"), "is.fpclass", &format!(", i32 {}", 1 << class));
    }
    for name in ["lround", "llround", "lrint", "llrint"] {
        call(table, &format!("i64 {t}:tame"), name, "");
    }
}

/// `lli` calls the system's library for these.
fn inexact_intrinsics(table: &mut Table, t: &str) {
    let names = "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10";
    for name in names.split(' ') {
        call(table, &format!("{t} {t}"), name, "").within(Ulps(4));
        call(table, &format!("{t} {t}:unit"), name, "").within(Ulps(4));
    }
    for name in ["pow", "atan2"] {
        call(table, &format!("{t} {t} {t}"), name, "").within(Ulps(4));
    }
    call(table, &format!("{t} {t}:tame i32:small"), "powi", "").within(Ulps(32));
}
