//! Integers of the usual widths, of odd ones, and of over 64 bits.

use super::{call, call_for_pair, compare};
use crate::support::table::Table;

#[test]
fn usual_widths() {
    compare_widths(&[8, 16, 32, 64]);
}

#[test]
fn odd_widths() {
    compare_widths(&[1, 3, 24, 33, 63]);
}

#[test]
fn wide() {
    compare_widths(&[65, 128, 256]);
}

fn compare_widths(widths: &[u16]) {
    let mut table = Table::default();
    for &width in widths {
        let t = &format!("i{width}");
        instructions(&mut table, t);
        divisions(&mut table, t, width);
        intrinsics(&mut table, t, width);
        // The width of an `i1` is no `i1`, and most of its sums are poison.
        if width > 1 {
            shifts(&mut table, t, width);
            flags(&mut table, t);
        }
    }
    compare(&table);
}

fn instructions(table: &mut Table, t: &str) {
    for op in ["add", "sub", "mul", "and", "or", "xor"] {
        table.add(&format!("{t} {t} {t}"), &format!("$r = {op} {t} $a, $b"));
    }
    for predicate in ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
        table.add(&format!("i1 {t} {t}"), &format!("$r = icmp {predicate} {t} $a, $b"));
    }
    table.add(&format!("{t} {t} {t} i1"), &format!("$r = select i1 $c, {t} $a, {t} $b"));
    table.add(&format!("{t} {t}"), &format!("$r = freeze {t} $a"));
}

/// A division by zero, or one that overflows, would end both runs. Those rows divide 0 by 1.
fn divisions(table: &mut Table, t: &str, width: u16) {
    let guard = format!(
        "$least = shl {t} 1, {}
         $is_least = icmp eq {t} $a, $least
         $by_minus_one = icmp eq {t} $b, -1
         $overflows = and i1 $is_least, $by_minus_one
         $by_zero = icmp eq {t} $b, 0
         $traps = or i1 $overflows, $by_zero
         $x = select i1 $traps, {t} 0, {t} $a
         $y = select i1 $traps, {t} 1, {t} $b",
        width - 1
    );
    let signature = &format!("{t} {t} {t}");
    for sign in ['u', 's'] {
        table.add(signature, &format!("{guard}\n$r = {sign}div {t} $x, $y"));
        table.add(signature, &format!("{guard}\n$r = {sign}rem {t} $x, $y"));
        let exact = format!(
            "{guard}
             $r = {sign}div exact {t} $x, $y
             $rest = {sign}rem {t} $x, $y
             $poison = icmp ne {t} $rest, 0"
        );
        table.add(signature, &exact);
    }
}

fn shifts(table: &mut Table, t: &str, width: u16) {
    let signature = &format!("{t} {t} {t}:amount");
    let too_far = format!("icmp uge {t} $b, {width}");
    for op in ["shl", "lshr", "ashr"] {
        table.add(signature, &format!("$r = {op} {t} $a, $b\n$poison = {too_far}"));
    }
    for name in ["sshl.sat", "ushl.sat"] {
        let code = format!("$r = call {t} @llvm.{name}({t} $a, {t} $b)\n$poison = {too_far}");
        table.add(signature, &code);
    }
    // Each flag promises that the opposite shift gives the operand back.
    for (op, flag, back) in [
        ("shl", "nuw", "lshr"),
        ("shl", "nsw", "ashr"),
        ("lshr", "exact", "shl"),
        ("ashr", "exact", "shl"),
    ] {
        let code = format!(
            "$amount = urem {t} $b, {width}
             $r = {op} {flag} {t} $a, $amount
             $plain = {op} {t} $a, $amount
             $back = {back} {t} $plain, $amount
             $poison = icmp ne {t} $back, $a"
        );
        table.add(signature, &code);
    }
}

/// The rows in which a flag makes poison.
fn flags(table: &mut Table, t: &str) {
    let binary = &format!("{t} {t} {t}");
    for op in ["add", "sub", "mul"] {
        for sign in ['u', 's'] {
            let code = format!(
                "$r = {op} n{sign}w {t} $a, $b
                 $pair = call {{ {t}, i1 }} @llvm.{sign}{op}.with.overflow({t} $a, {t} $b)
                 $poison = extractvalue {{ {t}, i1 }} $pair, 1"
            );
            table.add(binary, &code);
        }
    }
    let disjoint = format!(
        "$r = or disjoint {t} $a, $b
         $common = and {t} $a, $b
         $poison = icmp ne {t} $common, 0"
    );
    table.add(binary, &disjoint);
    let same_sign = format!(
        "$r = icmp samesign ult {t} $a, $b
         $different = xor {t} $a, $b
         $poison = icmp slt {t} $different, 0"
    );
    table.add(&format!("i1 {t} {t}"), &same_sign);

    let unary = &format!("{t} {t}");
    for name in ["ctlz", "cttz"] {
        let code =
            format!("$r = call {t} @llvm.{name}({t} $a, i1 true)\n$poison = icmp eq {t} $a, 0");
        table.add(unary, &code);
    }
    let abs = format!(
        "$r = call {t} @llvm.abs({t} $a, i1 true)
         $negated = sub {t} 0, $a
         $both = and {t} $a, $negated
         $poison = icmp slt {t} $both, 0"
    );
    table.add(unary, &abs);
}

fn intrinsics(table: &mut Table, t: &str, width: u16) {
    let (unary, binary) = (&format!("{t} {t}"), &format!("{t} {t} {t}"));
    for name in ["ctpop", "bitreverse"] {
        call(table, unary, name, "");
    }
    if width.is_multiple_of(16) {
        call(table, unary, "bswap", "");
    }
    for name in ["abs", "ctlz", "cttz"] {
        call(table, unary, name, ", i1 false");
    }
    for sign in ['u', 's'] {
        for name in ["min", "max", "add.sat", "sub.sat"] {
            call(table, binary, &format!("{sign}{name}"), "");
        }
        call(table, &format!("i8 {t} {t}"), &format!("{sign}cmp"), "");
        for op in ["add", "sub", "mul"] {
            call_for_pair(table, [t, "i1"], unary, &format!("{sign}{op}.with.overflow"));
        }
    }
    for name in ["fshl", "fshr"] {
        call(table, &format!("{binary} {t}"), name, "");
        call(table, &format!("{binary} {t}:amount"), name, "");
    }
}

/// What an `atomicrmw` or a `cmpxchg` leaves in memory.
#[test]
fn atomics() {
    let mut table = Table::default();
    let mut add = |t: &str, spelled: &str, change: &str| {
        let code = format!(
            "$cell = alloca {spelled}, align 8
             store {spelled} $a, ptr $cell
             {change}
             $r = load {spelled}, ptr $cell"
        );
        table.add(&format!("{t} {t} {t} {t}"), &code);
    };
    let operations = "xchg add sub and nand or xor max min umax umin \
                      uinc_wrap udec_wrap usub_cond usub_sat";
    for t in ["i8", "i32", "i64"] {
        for op in operations.split(' ') {
            add(t, t, &format!("atomicrmw {op} ptr $cell, {t} $b monotonic"));
        }
        add(t, t, &format!("cmpxchg ptr $cell, {t} $b, {t} $c monotonic monotonic"));
    }
    for op in ["fadd", "fsub", "fmaximum", "fminimum"] {
        add("f32", "float", &format!("atomicrmw {op} ptr $cell, float $b monotonic"));
    }
    compare(&table);
}
