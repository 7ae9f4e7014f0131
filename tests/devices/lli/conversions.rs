//! From each type to each other.

use super::{call, compare, spell};
use crate::support::table::Table;
use crate::support::values::Type;

const WIDTHS: [u16; 9] = [1, 8, 16, 24, 32, 33, 64, 65, 128];
const FLOATS: [&str; 3] = ["f16", "f32", "f64"];

#[test]
fn between_integers() {
    let mut table = Table::default();
    for (index, narrow) in WIDTHS.into_iter().enumerate() {
        for wide in &WIDTHS[index + 1..] {
            let (narrow, wide) = (format!("i{narrow}"), format!("i{wide}"));
            let (widens, narrows) = (&format!("{wide} {narrow}"), &format!("{narrow} {wide}"));
            table.add(narrows, &format!("$r = trunc {wide} $a to {narrow}"));
            for (extend, flag) in [("zext", "nuw"), ("sext", "nsw")] {
                table.add(widens, &format!("$r = {extend} {narrow} $a to {wide}"));
                let code = format!(
                    "$r = trunc {flag} {wide} $a to {narrow}
                     $plain = trunc {wide} $a to {narrow}
                     $back = {extend} {narrow} $plain to {wide}
                     $poison = icmp ne {wide} $back, $a"
                );
                table.add(narrows, &code);
            }
            let code =
                format!("$r = zext nneg {narrow} $a to {wide}\n$poison = icmp slt {narrow} $a, 0");
            table.add(widens, &code);
        }
    }
    compare(&table);
}

#[test]
fn with_floats() {
    let mut table = Table::default();
    for (index, narrow) in FLOATS.into_iter().enumerate() {
        for wide in &FLOATS[index + 1..] {
            cast(&mut table, "fpext", narrow, wide);
            cast(&mut table, "fptrunc", wide, narrow);
        }
        for width in WIDTHS {
            cast(&mut table, "sitofp", &format!("i{width}"), narrow);
            cast(&mut table, "uitofp", &format!("i{width}"), narrow);
            to_integer(&mut table, narrow, width);
        }
    }
    cast(&mut table, "fpext", "bf16", "f32");
    cast(&mut table, "fpext", "bf16", "f64");
    compare(&table);
}

#[test]
fn bit_casts() {
    let mut table = Table::default();
    let same_sizes = [
        &["i16", "f16", "2xi8"][..],
        &["i32", "f32", "4xi8", "2xf16"],
        &["i64", "f64", "2xf32", "4xi16"],
        &["i96", "3xi32", "6xi16"],
        &["i128", "2xi64", "4xf32", "16xi8"],
    ];
    for types in same_sizes {
        for from in types {
            for to in types {
                cast(&mut table, "bitcast", from, to);
            }
        }
    }
    compare(&table);
}

fn cast(table: &mut Table, op: &str, from: &str, to: &str) {
    let code = format!("$r = {op} {} $a to {}", spell(Type::parse(from)), spell(Type::parse(to)));
    table.add(&format!("{to} {from}"), &code);
}

/// The result is poison unless the float fits, once it has lost its fraction.
fn to_integer(table: &mut Table, float: &str, width: u16) {
    let ty = spell(Type::parse(float));
    let widened = match float {
        "f64" => "$wide = fadd double $a, 0.0".to_owned(),
        _ => format!("$wide = fpext {ty} $a to double"),
    };
    let half_range = 2_f64.powi(i32::from(width) - 1);
    for (sign, least, end) in [('s', -half_range, half_range), ('u', 0.0, 2.0 * half_range)] {
        let [least, end] = [least, end].map(f64::to_bits);
        let code = format!(
            "$r = fpto{sign}i {ty} $a to i{width}
             {widened}
             $whole = call double @llvm.trunc(double $wide)
             $is_below = fcmp ult double $whole, {least:#018x}
             $is_above = fcmp uge double $whole, {end:#018x}
             $poison = or i1 $is_below, $is_above"
        );
        let signature = &format!("i{width} {float}");
        table.add(signature, &code);
        call(table, signature, &format!("fpto{sign}i.sat"), "");
    }
}
