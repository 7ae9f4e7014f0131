//! The core instructions that compute a value.
//!
//! Vulkan lets a device flush subnormal floats and ignore infinities, so most floats here are tame.

use super::{AS_NUMBER, compare, instruction, predicate};
use crate::support::table::Table;
use crate::support::values::Tolerance::{Near, Ulps};

const INTEGERS: [&str; 4] = ["i8", "i16", "i32", "i64"];
const FLOATS: [&str; 3] = ["f16", "f32", "f64"];

#[test]
fn integers() {
    let mut table = Table::default();
    for t in INTEGERS {
        let binary = &format!("{t} {t} {t}");
        for opcode in ["SNegate", "Not"] {
            instruction(&mut table, &format!("{t} {t}"), opcode);
        }
        for opcode in "IAdd ISub IMul BitwiseAnd BitwiseOr BitwiseXor".split(' ') {
            instruction(&mut table, binary, opcode);
        }
        for opcode in ["UDiv", "SDiv", "UMod", "SRem", "SMod"] {
            instruction(&mut table, binary, opcode).partial();
        }
        for opcode in ["ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"] {
            instruction(&mut table, &format!("{t} {t} i32:amount"), opcode).partial();
        }
        for relation in ["LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"] {
            predicate(&mut table, &format!("{t} {t}"), &format!("U{relation}"));
            predicate(&mut table, &format!("{t} {t}"), &format!("S{relation}"));
        }
        predicate(&mut table, &format!("{t} {t}"), "IEqual");
        predicate(&mut table, &format!("{t} {t}"), "INotEqual");
        for opcode in ["IAddCarry", "ISubBorrow", "UMulExtended", "SMulExtended"] {
            let code = format!(
                "$pair = Op{opcode} %{t}_pair $a $b
                 $low = OpCompositeExtract %{t} $pair 0
                 $high = OpCompositeExtract %{t} $pair 1
                 $r = OpCompositeConstruct %2x{t} $low $high"
            );
            table.add(&format!("2x{t} {t} {t}"), &code);
        }
    }
    compare(&table);
}

#[test]
fn bits() {
    let mut table = Table::default();
    for t in ["i32", "2xi32"] {
        instruction(&mut table, &format!("{t} {t}"), "BitCount");
        instruction(&mut table, &format!("{t} {t}"), "BitReverse");
        for opcode in ["BitFieldSExtract", "BitFieldUExtract"] {
            instruction(&mut table, &format!("{t} {t} i32:amount i32:amount"), opcode).partial();
        }
        instruction(&mut table, &format!("{t} {t} {t} i32:amount i32:amount"), "BitFieldInsert")
            .partial();
    }
    for opcode in ["SDot", "UDot", "SUDot"] {
        instruction(&mut table, "i32 4xi8 4xi8", opcode);
        instruction(&mut table, "i64 3xi16 3xi16", opcode);
        instruction(&mut table, "i32 4xi8 4xi8 i32", &format!("{opcode}AccSat"));
        table.add("i32 i32 i32", &format!("$r = Op{opcode} %i32 $a $b PackedVectorFormat4x8Bit"));
    }
    for opcode in ["LogicalAnd", "LogicalOr", "LogicalEqual", "LogicalNotEqual"] {
        let code = format!(
            "$x = OpSLessThan %bool $a %0u
             $y = OpSLessThan %bool $b %0u
             $is = Op{opcode} %bool $x $y
             {AS_NUMBER}"
        );
        table.add("i32 i32 i32", &code);
    }
    for opcode in ["Any", "All"] {
        let code = format!("$less = OpULessThan %4xbool $a $b\n$is = Op{opcode} %bool $less");
        table.add("i32 4xi32 4xi32", &format!("{code}\n{AS_NUMBER}"));
    }
    compare(&table);
}

#[test]
fn floats() {
    let mut table = Table::default();
    for t in FLOATS {
        let binary = &format!("{t} {t}:tame {t}:tame");
        instruction(&mut table, &format!("{t} {t}:tame"), "FNegate");
        for opcode in ["FAdd", "FSub", "FMul"] {
            instruction(&mut table, binary, opcode);
        }
        instruction(&mut table, binary, "FDiv").within(Ulps(3));
        for opcode in ["IsNan", "IsInf"] {
            predicate(&mut table, t, opcode);
        }
    }
    for opcode in ["FRem", "FMod"] {
        instruction(&mut table, "f64 f64:tame f64:tame", opcode).within(Near(1e-9));
    }
    let relations = "Equal NotEqual LessThan LessThanEqual GreaterThan GreaterThanEqual";
    for relation in relations.split(' ') {
        predicate(&mut table, "f32:normal f32:normal", &format!("FOrd{relation}"));
        predicate(&mut table, "f32:normal f32:normal", &format!("FUnord{relation}"));
    }
    compare(&table);
}

#[test]
fn conversions() {
    let mut table = Table::default();
    for integer in INTEGERS {
        for other in INTEGERS.into_iter().filter(|&other| other != integer) {
            instruction(&mut table, &format!("{other} {integer}"), "UConvert");
            instruction(&mut table, &format!("{other} {integer}"), "SConvert");
        }
        for float in ["f32", "f64"] {
            for sign in ['S', 'U'] {
                // Vulkan leaves the direction of the rounding open.
                instruction(
                    &mut table,
                    &format!("{float} {integer}"),
                    &format!("Convert{sign}ToF"),
                )
                .within(Ulps(1));
                instruction(
                    &mut table,
                    &format!("{integer} {float}"),
                    &format!("ConvertFTo{sign}"),
                )
                .partial();
            }
        }
    }
    for float in FLOATS {
        for other in FLOATS.into_iter().filter(|&other| other != float) {
            instruction(&mut table, &format!("{other} {float}:tame"), "FConvert").within(Ulps(1));
        }
    }
    instruction(&mut table, "f32 f32", "QuantizeToF16").within(Near(1e-3));
    for signature in ["i64 2xi32", "4xi8 i32", "2xi64 4xi32", "2xi16 f32:tame", "4xi16 f64:tame"] {
        instruction(&mut table, signature, "Bitcast");
    }
    compare(&table);
}

#[test]
fn vectors_and_matrices() {
    let mut table = Table::default();
    let near = Near(1e-4);
    instruction(&mut table, "f32 4xf32:tame 4xf32:tame", "Dot").within(near);
    instruction(&mut table, "3xf32 3xf32:tame f32:tame", "VectorTimesScalar");
    instruction(&mut table, "i32 4xi32 i8:amount", "VectorExtractDynamic").partial();
    instruction(&mut table, "4xi32 4xi32 i32 i8:amount", "VectorInsertDynamic").partial();
    instruction(&mut table, "4xi32 i32 2xi32 i32", "CompositeConstruct");
    table.add("3xi32 4xi32 2xi32", "$r = OpVectorShuffle %3xi32 $a $b 5 0 3");
    table.add("4xi32 4xi32 i32", "$r = OpCompositeInsert %4xi32 $b $a 2");

    let columns = "3xf32:tame 3xf32:tame";
    let matrix = "$m = OpCompositeConstruct %matrix $a $b";
    let code = format!("{matrix}\n$r = OpMatrixTimesVector %3xf32 $m $c");
    table.add(&format!("3xf32 {columns} 2xf32:tame"), &code).within(near);
    let code = format!("{matrix}\n$r = OpVectorTimesMatrix %2xf32 $c $m");
    table.add(&format!("2xf32 {columns} 3xf32:tame"), &code).within(near);
    let code = "$m = OpOuterProduct %matrix $a $b\n$r = OpCompositeExtract %3xf32 $m 1";
    table.add("3xf32 3xf32:tame 2xf32:tame", code);
    compare(&table);
}
