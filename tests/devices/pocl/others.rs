//! Vectors in memory, and what the invocations of a group do together.

use super::{call, compare, compare_ir};
use crate::support::table::Table;

#[test]
fn vectors() {
    let mut table = Table::default();
    table.add("8xi32 4xi32 8xi32", "$r = shuffle($a, as_uint8($b))");
    table.add("2xi16 4xi16 4xi16 2xi16", "$r = shuffle2($a, $b, as_ushort2($c))");
    for lanes in [2, 3, 4, 8] {
        let load = format!("$r = vload{lanes}(1, (private short *)&$a)");
        table.add(&format!("{lanes}xi16 16xi16"), &load);
        let store = format!("$r = $a; vstore{lanes}($b, 1, (private short *)&$r)");
        table.add(&format!("16xi16 16xi16 {lanes}xi16"), &store);
    }
    table.add("3xf32 8xi16", "$r = vload_half3(1, (private half *)&$a)");
    table.add("8xi16 8xi16 3xf32:tame", "$r = $a; vstore_half3_rtz($b, 1, (private half *)&$r)");
    // pocl writes the padding too.
    let store = "$r = $a; vstorea_half3_rtz($b, 1, (private half *)&$r); $r.s7 = 0";
    table.add("8xi16 8xi16 3xf32:tame", store);
    compare(&table);
}

/// llc makes a `vload_halfn` of it, which steps by three halves and not by four.
#[test]
fn aligned_load_of_three_halves() {
    let mut table = Table::default();
    table.add("3xf32 8xi16", "$r = vloada_half3(1, (private half *)&$a)");
    compare_ir(&table);
}

/// They test the sign bits.
#[test]
fn any_and_all() {
    let mut table = Table::default();
    for t in ["i8", "i32", "2xi16", "4xi64"] {
        call(&mut table, &format!("i32 {t}"), "any");
        call(&mut table, &format!("i32 {t}"), "all");
    }
    compare_ir(&table);
}

/// Each invocation has its own cell, so that the old value is known.
#[test]
fn atomics() {
    let mut table = Table::default();
    for ty in ["int", "uint"] {
        let cell = format!("(volatile local {ty} *)&shared[own]");
        let mut changes = Vec::new();
        for name in "add sub xchg min max and or xor".split(' ') {
            changes.push(format!("atomic_{name}({cell}, $b)"));
        }
        changes.push(format!("atomic_inc({cell})"));
        changes.push(format!("atomic_dec({cell})"));
        changes.push(format!("atomic_cmpxchg({cell}, $b, $c)"));
        for change in changes {
            let code = format!("shared[own] = $a; $r.x = {change}; $r.y = shared[own]");
            table.add("2xi32 i32 i32 i32", &code);
        }
    }
    compare(&table);
}

#[test]
fn groups() {
    const WAIT: &str = "barrier(CLK_LOCAL_MEM_FENCE)";
    let mut table = Table::default();
    for name in "global_id local_id group_id global_size local_size num_groups".split(' ') {
        for dimension in 0..3 {
            table.add("i64 i8", &format!("$r = get_{name}({dimension})"));
        }
    }
    table.add("i32 i32", &format!("shared[own] = $a; {WAIT}; $r = shared[15 - own]; {WAIT}"));
    let sum = format!(
        "if (own == 3) shared[0] = 0;
         {WAIT};
         atomic_add(&shared[0], $b);
         {WAIT};
         $r = shared[0];
         {WAIT}"
    );
    table.add("i32 i32 i32", &sum);
    compare(&table);
}
