//! The math, common, geometric and relational functions.

use super::{call, compare, spell};
use crate::support::table::Table;
use crate::support::values::Tolerance::{Exact, Near, Ulps};
use crate::support::values::Type;

/// The most that OpenCL allows any of these functions to be off.
const ULPS: u64 = 16;

#[test]
fn exact() {
    let mut table = Table::default();
    for t in ["f32", "f64"] {
        let (unary, binary) = (&format!("{t} {t}"), &format!("{t} {t} {t}"));
        for name in "fabs ceil floor trunc round rint logb sign".split(' ') {
            call(&mut table, unary, name);
        }
        for name in "copysign fdim fmod remainder nextafter step".split(' ') {
            call(&mut table, binary, name);
        }
        for name in ["fmin", "fmax", "minmag", "maxmag"] {
            call(&mut table, binary, name).within(Ulps(0));
        }
        for name in ["min", "max"] {
            call(&mut table, &format!("{t} {t}:tame {t}:tame"), name);
        }
        call(&mut table, &format!("{t} {t}:tame {t}:tame {t}:tame"), "clamp").partial();
        call(&mut table, &format!("{binary} {t}"), "fma");
        call(&mut table, &format!("{binary} {t}"), "bitselect");
        call(&mut table, &format!("{unary} i32:small"), "ldexp");
        call(&mut table, &format!("i32 {t}"), "ilogb").partial();
        two_results(&mut table, t);
    }
    compare(&table);
}

/// The functions that give a second result through a pointer.
fn two_results(table: &mut Table, t: &str) {
    let ty = spell(Type::parse(t));
    let unary = &format!("{t} {t}");
    // pocl loses the sign of a zero in `fract`.
    for (name, tolerance) in [("modf", Exact), ("fract", Ulps(0))] {
        table.add(unary, &format!("{ty} whole; $r = {name}($a, &whole)")).within(tolerance);
        table.add(unary, &format!("{name}($a, &$r)"));
    }
    table.add(unary, "int exponent; $r = frexp($a, &exponent)");
    table.add(&format!("i32 {t}"), "frexp($a, &$r)").partial();
    table.add(unary, &format!("{ty} cosine; $r = sincos($a, &cosine)")).within(Ulps(ULPS));
    table.add(unary, "sincos($a, &$r)").within(Ulps(ULPS));
    table.add(&format!("{t} {t}:tame {t}:tame"), "int quotient; $r = remquo($a, $b, &quotient)");
    table.add(&format!("i32 {t}:tame {t}:tame"), "remquo($a, $b, &$r); $r %= 128");
    table.add(&format!("i32 {t}:unit"), "lgamma_r($a * 3, &$r)");
}

#[test]
fn inexact() {
    let mut table = Table::default();
    let names = "sqrt rsqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh \
                 sinpi cospi tanpi asinpi acospi atanpi exp exp2 exp10 expm1 log log2 log10 log1p \
                 erf erfc tgamma degrees radians";
    for t in ["f32", "f64"] {
        for name in names.split(' ') {
            call(&mut table, &format!("{t} {t}"), name).within(Ulps(ULPS));
        }
        for name in ["asin", "acos", "atanh", "asinpi", "acospi"] {
            call(&mut table, &format!("{t} {t}:unit"), name).within(Ulps(ULPS));
        }
        for name in ["atan2", "atan2pi", "hypot", "pow", "powr"] {
            call(&mut table, &format!("{t} {t} {t}"), name).within(Ulps(ULPS));
        }
        for name in ["pown", "rootn"] {
            call(&mut table, &format!("{t} {t} i32:small"), name).within(Ulps(ULPS));
        }
        call(&mut table, &format!("{t} {t}:positive"), "lgamma").within(Near(1e-5));
        let tame = &format!("{t} {t}:tame {t}:tame {t}:tame");
        call(&mut table, tame, "mad").within(Near(1e-4));
        call(&mut table, tame, "smoothstep").within(Near(1e-5)).partial();
        call(&mut table, &format!("{t} {t}:tame {t}:tame {t}:unit"), "mix").within(Near(1e-5));
    }
    for prefix in ["native", "half"] {
        for name in "sin cos exp exp2 exp10 log log2 log10 sqrt rsqrt recip".split(' ') {
            call(&mut table, "f32 f32:positive", &format!("{prefix}_{name}")).within(Near(1e-3));
        }
        for name in ["divide", "powr"] {
            call(&mut table, "f32 f32:positive f32:tame", &format!("{prefix}_{name}"))
                .within(Near(1e-3));
        }
    }
    compare(&table);
}

#[test]
fn geometric() {
    let mut table = Table::default();
    for (v, t) in [("2xf32", "f32"), ("3xf32", "f32"), ("4xf32", "f32"), ("3xf64", "f64")] {
        let near = Near(1e-4);
        call(&mut table, &format!("{t} {v}:tame"), "length").within(near);
        call(&mut table, &format!("{v} {v}:tame"), "normalize").within(near);
        for name in ["dot", "distance"] {
            call(&mut table, &format!("{t} {v}:tame {v}:tame"), name).within(near);
        }
        if v != "2xf32" {
            call(&mut table, &format!("{v} {v}:tame {v}:tame"), "cross").within(near);
        }
    }
    call(&mut table, "f32 4xf32:tame", "fast_length").within(Near(1e-3));
    call(&mut table, "f32 4xf32:tame 4xf32:tame", "fast_distance").within(Near(1e-3));
    call(&mut table, "4xf32 4xf32:tame", "fast_normalize").within(Near(1e-3));
    // A scalar goes with each lane.
    call(&mut table, "4xf32 4xf32:tame f32:tame", "fmax");
    call(&mut table, "4xf32 f32:tame 4xf32:tame", "step");
    call(&mut table, "4xf32 4xf32:tame i32:small", "ldexp");
    compare(&table);
}

/// True is 1 in a scalar, and -1 in a vector.
#[test]
fn relational() {
    let mut table = Table::default();
    let comparisons = "isequal isnotequal isgreater isgreaterequal isless islessequal \
                       islessgreater isordered isunordered";
    for (t, truth) in [("f32", "i32"), ("f64", "i32"), ("4xf32", "4xi32"), ("2xf64", "2xi64")] {
        for name in comparisons.split(' ') {
            call(&mut table, &format!("{truth} {t} {t}"), name);
        }
        for name in ["isfinite", "isinf", "isnan", "isnormal", "signbit"] {
            call(&mut table, &format!("{truth} {t}"), name);
        }
    }
    call(&mut table, "f32 f32 f32 i32", "select");
    call(&mut table, "4xf32 4xf32 4xf32 4xi32", "select");
    compare(&table);
}
