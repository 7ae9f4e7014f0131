//! The extended set GLSL.std.450.

use super::{compare, typed};
use crate::support::table::{Operation, Table};
use crate::support::values::Tolerance::{Near, Ulps};

fn call<'a>(table: &'a mut Table, signature: &str, name: &str) -> &'a mut Operation {
    let (result, operands) = typed(signature);
    table.add(signature, &format!("$r = OpExtInst {result} %glsl {name} {operands}"))
}

#[test]
fn integers() {
    let mut table = Table::default();
    for t in ["i16", "i32", "i64"] {
        for name in ["SAbs", "SSign"] {
            call(&mut table, &format!("{t} {t}"), name);
        }
        for name in ["UMin", "SMin", "UMax", "SMax"] {
            call(&mut table, &format!("{t} {t} {t}"), name);
        }
        for name in ["UClamp", "SClamp"] {
            call(&mut table, &format!("{t} {t} {t} {t}"), name).partial();
        }
    }
    for name in ["FindILsb", "FindSMsb", "FindUMsb"] {
        call(&mut table, "i32 i32", name);
    }
    compare(&table);
}

#[test]
fn exact() {
    let mut table = Table::default();
    // The sign of a zero is open.
    let same = Ulps(0);
    for t in ["f16", "f32", "f64"] {
        let (unary, binary) = (&format!("{t} {t}:tame"), &format!("{t} {t}:tame {t}:tame"));
        for name in "FAbs FSign Floor Ceil Trunc Fract".split(' ') {
            call(&mut table, unary, name).within(same);
        }
        // Some versions of lavapipe round a `double` of -13.5 to -13.
        if t != "f64" {
            call(&mut table, unary, "RoundEven").within(same);
        }
        call(&mut table, unary, "Round").within(same).partial();
        for name in ["FMin", "FMax", "NMin", "NMax", "Step"] {
            call(&mut table, binary, name);
        }
        for name in ["FClamp", "NClamp"] {
            call(&mut table, &format!("{binary} {t}:tame"), name).partial();
        }
        for member in 0..2 {
            let code = format!(
                "$pair = OpExtInst %{t}_pair %glsl ModfStruct $a
                 $r = OpCompositeExtract %{t} $pair {member}"
            );
            table.add(unary, &code).within(same);
        }
    }
    for name in ["NMin", "NMax"] {
        call(&mut table, "f32 f32:tame f32", name).within(Near(1e-30));
    }
    call(&mut table, "f32 f32:tame i32:small", "Ldexp");
    for (member, t) in ["f32", "i32"].into_iter().enumerate() {
        let code = format!(
            "$pair = OpExtInst %f32_and_i32 %glsl FrexpStruct $a
             $r = OpCompositeExtract %{t} $pair {member}"
        );
        table.add(&format!("{t} f32:tame"), &code);
    }
    compare(&table);
}

#[test]
fn inexact() {
    let mut table = Table::default();
    let near = Near(1e-3);
    for name in "Radians Degrees Sin Cos Atan Sinh Cosh Tanh Asinh Exp Exp2".split(' ') {
        call(&mut table, "f32 f32:tame", name).within(near);
    }
    for name in ["Tan", "Asin", "Acos", "Atanh"] {
        call(&mut table, "f32 f32:unit", name).within(near);
    }
    for name in ["Log", "Log2", "Sqrt", "InverseSqrt", "Acosh"] {
        call(&mut table, "f32 f32:tame", name).within(near).partial();
    }
    call(&mut table, "f32 f32:tame f32:tame", "Atan2").within(near);
    call(&mut table, "f32 f32:tame f32:tame", "Pow").within(near).partial();
    let ternary = "f32 f32:tame f32:tame f32:tame";
    call(&mut table, ternary, "Fma").within(near);
    call(&mut table, ternary, "FMix").within(near);
    call(&mut table, ternary, "SmoothStep").within(near).partial();

    let v = "3xf32:tame";
    call(&mut table, &format!("f32 {v}"), "Length").within(near);
    call(&mut table, &format!("f32 {v} {v}"), "Distance").within(near);
    call(&mut table, &format!("3xf32 {v}"), "Normalize").within(near);
    call(&mut table, &format!("3xf32 {v} {v}"), "Cross").within(near);
    call(&mut table, &format!("3xf32 {v} {v} {v}"), "FaceForward");
    call(&mut table, "3xf32 3xf32:unit 3xf32:unit", "Reflect").within(near);
    call(&mut table, "3xf32 3xf32:unit 3xf32:unit f32:positive", "Refract").within(near);
    compare(&table);
}

#[test]
fn packing() {
    let mut table = Table::default();
    for (name, floats) in [
        ("Snorm4x8", "4xf32"),
        ("Unorm4x8", "4xf32"),
        ("Snorm2x16", "2xf32"),
        ("Unorm2x16", "2xf32"),
    ] {
        call(&mut table, &format!("i32 {floats}:unit"), &format!("Pack{name}"));
        call(&mut table, &format!("i32 {floats}:tame"), &format!("Pack{name}"));
        call(&mut table, &format!("{floats} i32"), &format!("Unpack{name}")).within(Ulps(2));
    }
    // Vulkan leaves the rounding open, so these floats are halves already.
    let code = "$wide = OpFConvert %2xf32 $a\n$r = OpExtInst %i32 %glsl PackHalf2x16 $wide";
    table.add("i32 2xf16:tame", code);
    call(&mut table, "2xf32 i32", "UnpackHalf2x16");
    call(&mut table, "f64 2xi32", "PackDouble2x32");
    call(&mut table, "2xi32 f64:tame", "UnpackDouble2x32");
    compare(&table);
}
