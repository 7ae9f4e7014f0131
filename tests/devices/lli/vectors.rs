//! The operations across the lanes of a vector, and values that go through memory.

use super::{call, compare};
use crate::support::table::Table;

#[test]
fn lanes() {
    let mut table = Table::default();
    for (vector, scalar) in [("4xi32", "i32"), ("3xi8", "i8"), ("2xi64", "i64")] {
        for op in "add mul and or xor smax smin umax umin".split(' ') {
            call(&mut table, &format!("{scalar} {vector}"), &format!("vector.reduce.{op}"), "");
        }
    }
    for op in ["fadd", "fmul"] {
        call(&mut table, "f32 f32:tame 4xf32:tame", &format!("vector.reduce.{op}"), "");
    }
    for op in ["fmax", "fmin"] {
        call(&mut table, "f32 4xf32:tame", &format!("vector.reduce.{op}"), "");
        call(&mut table, "f32 4xf32", &format!("vector.reduce.{op}imum"), "");
    }
    call(&mut table, "4xi16 4xi16", "vector.reverse", "");
    call(&mut table, "8xi16 4xi16 4xi16", "vector.interleave2", "");
    call(&mut table, "2xi16 4xi16", "vector.extract", ", i64 2");
    call(&mut table, "4xi16 4xi16 2xi16", "vector.insert", ", i64 2");
    call(&mut table, "4xi16 4xi16 4xi16 4xi16", "fshl", "");
    call(&mut table, "4xi16 4xi16", "ctlz", ", i1 false");
    table.add(
        "3xi32 4xi32 4xi32",
        "$r = shufflevector <4 x i32> $a, <4 x i32> $b, <3 x i32> <i32 7, i32 0, i32 4>",
    );
    table.add(
        "i32 4xi32 i8:amount",
        "$r = extractelement <4 x i32> $a, i8 $b
         $poison = icmp uge i8 $b, 4",
    );
    table.add(
        "4xi32 4xi32 i32 i8:amount",
        "$r = insertelement <4 x i32> $a, i32 $b, i8 $c
         $poison = icmp uge i8 $c, 4",
    );
    table.add(
        "4xf32 4xf32 4xf32",
        "$less = fcmp olt <4 x float> $a, $b
         $r = select <4 x i1> $less, <4 x float> $a, <4 x float> $b",
    );
    table.add(
        "i8 8xi8",
        "$signs = icmp slt <8 x i8> $a, zeroinitializer
         $r = bitcast <8 x i1> $signs to i8",
    );
    compare(&table);
}

#[test]
fn memory() {
    let mut table = Table::default();
    // Each has `$a` in memory from `$start` on, and `$p` up to 9 bytes further.
    let mut add = |result: &str, code: &str| {
        let start = "$bytes = alloca [160 x i8], align 32
                     call void @llvm.memset(ptr $bytes, i8 7, i64 160, i1 false)
                     $start = getelementptr i8, ptr $bytes, i64 56
                     store <4 x i64> $a, ptr $start, align 1
                     $p = getelementptr inbounds i8, ptr $start, i8 $b";
        table.add(&format!("{result} 4xi64 i8:amount i64"), &format!("{start}\n{code}"));
    };
    let all = "$r = load <4 x i64>, ptr $start, align 1";
    for ty in ["i8", "i16", "i24", "i32", "i64", "i128"] {
        add(ty, &format!("$r = load {ty}, ptr $p, align 1"));
    }
    for ty in ["i8", "i16", "i24", "i32"] {
        add("4xi64", &format!("$x = trunc i64 $c to {ty}\nstore {ty} $x, ptr $p, align 1\n{all}"));
    }
    add("4xi64", &format!("store i64 $c, ptr $p, align 1\n{all}"));
    add("4xi64", &format!("call void @llvm.memmove(ptr $p, ptr $start, i64 13, i1 false)\n{all}"));
    add("4xi64", &format!("call void @llvm.memmove(ptr $start, ptr $p, i64 13, i1 false)\n{all}"));
    add("4xi64", &format!("call void @llvm.memset(ptr $p, i8 $b, i8 $b, i1 false)\n{all}"));
    add(
        "i16",
        "$struct = load { i8, i32, [2 x i16] }, ptr $p, align 1
         $r = extractvalue { i8, i32, [2 x i16] } $struct, 2, 1",
    );
    add(
        "i32",
        "$member = getelementptr <{ i8, [3 x i32] }>, ptr $p, i64 -1, i32 1, i8 2
         $r = load i32, ptr $member, align 1",
    );
    add(
        "8xi8",
        "$bits = load <8 x i1>, ptr $p, align 1
         $r = sext <8 x i1> $bits to <8 x i8>",
    );
    compare(&table);
}
