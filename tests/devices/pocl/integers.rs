//! The integer functions, and the conversions.

use super::{compare, compare_ir, spell};
use crate::support::table::{Operation, Table};
use crate::support::values::Type;

const INTEGERS: [&str; 4] = ["i8", "i16", "i32", "i64"];
const ROUNDINGS: [&str; 5] = ["", "_rte", "_rtz", "_rtp", "_rtn"];

#[test]
fn functions() {
    let mut table = Table::default();
    for t in INTEGERS.into_iter().chain(["4xi16"]) {
        for sign in ["", "u"] {
            for name in ["abs", "clz", "ctz", "popcount"] {
                call(&mut table, t, sign, name, 1);
            }
            for name in "abs_diff add_sat sub_sat hadd rhadd min max mul_hi rotate".split(' ') {
                call(&mut table, t, sign, name, 2);
            }
            for name in ["mad_hi", "mad_sat", "bitselect", "select"] {
                call(&mut table, t, sign, name, 3);
            }
            call(&mut table, t, sign, "clamp", 3).partial();
        }
    }
    for sign in ["", "u"] {
        call(&mut table, "i32", sign, "mul24", 2).partial();
        call(&mut table, "i32", sign, "mad24", 3).partial();
        for pair in INTEGERS.windows(2) {
            let (narrow, wide) = (pair[0], pair[1]);
            let ty = spell(Type::parse(narrow));
            let code = format!("$r = upsample(({sign}{ty})$a, (u{ty})$b)");
            table.add(&format!("{wide} {narrow} {narrow}"), &code);
        }
    }
    compare(&table);
}

/// Adds a call on operands of one type. `sign` is `u` to see them as unsigned.
fn call<'a>(
    table: &'a mut Table,
    t: &str,
    sign: &str,
    name: &str,
    arity: usize,
) -> &'a mut Operation {
    let ty = spell(Type::parse(t));
    let arguments: Vec<_> = ('a'..).take(arity).map(|x| format!("as_{sign}{ty}(${x})")).collect();
    let code = format!("$r = as_{ty}({name}({}))", arguments.join(", "));
    table.add(&vec![t; arity + 1].join(" "), &code)
}

#[test]
fn conversions() {
    let mut table = Table::default();
    for t in INTEGERS {
        let ty = spell(Type::parse(t));
        for sign in ["", "u"] {
            for other in INTEGERS {
                let to = spell(Type::parse(other));
                for name in [format!("{to}_sat"), format!("u{to}_sat"), to] {
                    table.add(
                        &format!("{other} {t}"),
                        &format!("$r = convert_{name}(({sign}{ty})$a)"),
                    );
                }
            }
        }
    }
    compare_ir(&table);
}

#[test]
fn rounding() {
    let mut table = Table::default();
    for rounding in ROUNDINGS {
        for (f, float) in [("f32", "float"), ("f64", "double")] {
            for t in ["i8", "i32", "i64"] {
                for sign in ["", "u"] {
                    let ty = sign.to_owned() + &spell(Type::parse(t));
                    let (to_float, to_integer) = (&format!("{f} {t}"), &format!("{t} {f}"));
                    table.add(to_float, &format!("$r = convert_{float}{rounding}(({ty})$a)"));
                    table.add(to_integer, &format!("$r = convert_{ty}{rounding}($a)")).partial();
                    table.add(to_integer, &format!("$r = convert_{ty}_sat{rounding}($a)"));
                }
            }
            let code = format!("vstore_half{rounding}($a, 0, (private half *)&$r)");
            table.add(&format!("i16 {f}:tame"), &code);
        }
        table.add("f32 f64", &format!("$r = convert_float{rounding}($a)"));
    }
    table.add("f32 i16", "$r = vload_half(0, (private half *)&$a)");
    compare(&table);
}
