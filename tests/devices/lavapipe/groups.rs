//! What the invocations of a subgroup or a group do together.

use super::{AS_NUMBER, compare};
use crate::support::table::Table;
use crate::support::values::Tolerance::Near;

/// A barrier for the memory of the group.
const WAIT: &str = "OpControlBarrier %Group %Group %264u";

/// Has only the invocations with an odd `$b` compute `$x`, which is their result.
fn divergent(t: &str, code: &str) -> String {
    format!(
        "OpBranch $head
         $head = OpLabel
         $bit = OpBitwiseAnd %i32 $b %1u
         $is_odd = OpIEqual %bool $bit %1u
         OpSelectionMerge $merge None
         OpBranchConditional $is_odd $then $merge
         $then = OpLabel
         {code}
         OpBranch $merge
         $merge = OpLabel
         $r = OpPhi %{t} $x $then $a $head"
    )
}

#[test]
fn arithmetic() {
    let mut table = Table::default();
    let ranges = ["Reduce $a", "InclusiveScan $a", "ExclusiveScan $a", "ClusteredReduce $a %4u"];
    for range in ranges {
        let mut add = |t: &str, domain: &str, opcode: &str| {
            let code = format!("$x = OpGroupNonUniform{opcode} %{t} %Subgroup {range}");
            table
                .add(&format!("{t} {t}:{domain} i32:small"), &divergent(t, &code))
                .within(Near(1e-4));
        };
        for opcode in "IAdd IMul SMin UMin SMax UMax BitwiseAnd BitwiseOr BitwiseXor".split(' ') {
            add("i32", "small", opcode);
        }
        for opcode in ["IAdd", "SMin", "SMax"] {
            add("i64", "any", opcode);
        }
        for opcode in ["FAdd", "FMul", "FMin", "FMax"] {
            add("f32", "tame", opcode);
        }
    }
    compare(&table);
}

#[test]
fn votes_and_ballots() {
    let mut table = Table::default();
    let mut add = |code: &str| {
        let start = "$holds = OpSLessThan %bool $a %0u
                     $ballot = OpGroupNonUniformBallot %4xi32 %Subgroup $holds
                     $active = OpGroupNonUniformBallot %4xi32 %Subgroup %true";
        table.add("i32 i32:small i32:small", &divergent("i32", &format!("{start}\n{code}")));
    };
    for test in [
        "Elect %bool %Subgroup",
        "All %bool %Subgroup $holds",
        "Any %bool %Subgroup $holds",
        "AllEqual %bool %Subgroup $holds",
        "InverseBallot %bool %Subgroup $ballot",
        "BallotBitExtract %bool %Subgroup $ballot %2u",
        "LogicalAnd %bool %Subgroup InclusiveScan $holds",
        "LogicalOr %bool %Subgroup ExclusiveScan $holds",
        "LogicalXor %bool %Subgroup Reduce $holds",
    ] {
        add(&format!("$is = OpGroupNonUniform{test}\n{}", AS_NUMBER.replace("$r", "$x")));
    }
    add("$x = OpCompositeExtract %i32 $ballot 0");
    add("$x = OpGroupNonUniformBroadcastFirst %i32 %Subgroup $a");
    add("$x = OpGroupNonUniformBallotFindLSB %i32 %Subgroup $active");
    add("$x = OpGroupNonUniformBallotFindMSB %i32 %Subgroup $active");
    for range in ["Reduce", "InclusiveScan", "ExclusiveScan"] {
        add(&format!("$x = OpGroupNonUniformBallotBitCount %i32 %Subgroup {range} $ballot"));
    }
    table.add("4xi32 i32", "$r = OpLoad %4xi32 %lanes_below");
    table.add("4xi32 i32", "$r = OpLoad %4xi32 %lanes_from");
    compare(&table);
}

/// A value from an invocation that is not active, or does not exist, is undefined.
#[test]
fn shuffles() {
    let mut table = Table::default();
    for (opcode, operand) in [
        ("Broadcast", "%3u"),
        ("Shuffle", "$index"),
        ("ShuffleXor", "%3u"),
        ("ShuffleUp", "%1u"),
        ("ShuffleDown", "%2u"),
        ("QuadBroadcast", "%2u"),
        ("QuadSwap", "%0u"),
        ("QuadSwap", "%1u"),
        ("QuadSwap", "%2u"),
    ] {
        let code = format!(
            "$index = OpBitwiseAnd %i32 $b %3u
             $x = OpGroupNonUniform{opcode} %2xi32 %Subgroup $a {operand}"
        );
        table.add("2xi32 2xi32:small i32:small", &code.replace("$x", "$r")).partial();
        table.add("2xi32 2xi32:small i32:small", &divergent("2xi32", &code)).partial();
    }
    compare(&table);
}

/// Each invocation goes round `$b` times. `body` makes `$new` of `$sum`, and ends in `$continue`.
fn in_a_loop(body: &str, after: &str) -> String {
    format!(
        "OpBranch $before
         $before = OpLabel
         OpBranch $head
         $head = OpLabel
         $round = OpPhi %i32 %0u $before $next $continue
         $sum = OpPhi %i32 %0u $before $new $continue
         $goes_on = OpULessThan %bool $round $b
         OpLoopMerge $done $continue None
         OpBranchConditional $goes_on $body $done
         $body = OpLabel
         $turn = OpIAdd %i32 $round $a
         $bit = OpBitwiseAnd %i32 $turn %1u
         $is_odd = OpIEqual %bool $bit %1u
         {body}
         $next = OpIAdd %i32 $round %1u
         OpBranch $head
         $done = OpLabel
         {after}"
    )
}

/// Which invocations are active tells where they have come together again.
#[test]
fn reconvergence() {
    const ADD: &str = "OpGroupNonUniformIAdd %i32 %Subgroup";
    let mut table = Table::default();
    let mut add = |body: &str, after: &str| {
        table.add("i32 i32:small i32:amount", &in_a_loop(body, after));
    };
    let count_the_active = format!(
        "$active = {ADD} Reduce $a
         $new = OpIAdd %i32 $sum $active
         OpBranch $continue
         $continue = OpLabel"
    );
    add(&count_the_active, "$r = OpCopyObject %i32 $sum");
    add(&count_the_active, &format!("$r = {ADD} InclusiveScan $sum"));

    let in_both_arms = format!(
        "OpSelectionMerge $merge None
         OpBranchConditional $is_odd $then $else
         $then = OpLabel
         $of_odd = {ADD} Reduce $a
         OpBranch $merge
         $else = OpLabel
         $of_even = {ADD} InclusiveScan $a
         OpBranch $merge
         $merge = OpLabel
         $of_arm = OpPhi %i32 $of_odd $then $of_even $else
         $of_both = {ADD} ExclusiveScan $of_arm
         $new = OpIAdd %i32 $sum $of_both
         OpBranch $continue
         $continue = OpLabel"
    );
    add(&in_both_arms, "$r = OpCopyObject %i32 $sum");

    let skipping_some = format!(
        "OpSelectionMerge $rest None
         OpBranchConditional $is_odd $continue $rest
         $rest = OpLabel
         $of_rest = {ADD} Reduce $a
         OpBranch $continue
         $continue = OpLabel
         $part = OpPhi %i32 %1u $body $of_rest $rest
         $of_all = {ADD} InclusiveScan $part
         $new = OpIAdd %i32 $sum $of_all"
    );
    add(&skipping_some, "$r = OpCopyObject %i32 $sum");

    // Those that have the first one's value leave together, as in a loop that makes it uniform.
    let leaving_in_turns = format!(
        "$first = OpGroupNonUniformBroadcastFirst %i32 %Subgroup $bit
         $is_served = OpIEqual %bool $first $bit
         OpSelectionMerge $rest None
         OpBranchConditional $is_served $leave $rest
         $leave = OpLabel
         $served = {ADD} Reduce $a
         OpBranch $done
         $rest = OpLabel
         $new = OpIAdd %i32 $sum %100u
         OpBranch $continue
         $continue = OpLabel"
    );
    add(&leaving_in_turns, "$r = OpPhi %i32 $sum $head $served $leave");

    let in_cases = format!(
        "$case = OpUMod %i32 $turn %3u
         OpSelectionMerge $merge None
         OpSwitch $case $merge 0 $zero 1 $one
         $zero = OpLabel
         $of_zero = {ADD} Reduce $a
         OpBranch $merge
         $one = OpLabel
         $of_one = {ADD} ExclusiveScan $a
         OpBranch $merge
         $merge = OpLabel
         $of_case = OpPhi %i32 $of_zero $zero $of_one $one %7u $body
         $of_all = {ADD} InclusiveScan $of_case
         $new = OpIAdd %i32 $sum $of_all
         OpBranch $continue
         $continue = OpLabel"
    );
    add(&in_cases, "$r = OpCopyObject %i32 $sum");
    compare(&table);
}

#[test]
fn atomics_and_barriers() {
    let mut table = Table::default();
    let commutative = ["IAdd", "ISub", "SMin", "UMin", "SMax", "UMax", "And", "Or", "Xor"];
    let mut changes = Vec::from(commutative.map(|opcode| (opcode, "$b")));
    changes.extend([("Exchange", "$b"), ("CompareExchange", "%0u $c $b"), ("Load", "")]);
    changes.extend([("IIncrement", ""), ("IDecrement", "")]);
    // In a cell of its own, an invocation knows the old value.
    for (opcode, operands) in changes {
        let code = format!(
            "OpAtomicStore %own_cell %Group %0u $a
             $old = OpAtomic{opcode} %i32 %own_cell %Group %0u {operands}
             $new = OpLoad %i32 %own_cell
             $r = OpCompositeConstruct %2xi32 $old $new"
        );
        table.add("2xi32 i32 i32 i32", &code);
    }
    for opcode in commutative {
        let code = format!(
            "OpStore %own_cell $a
             {WAIT}
             $index = OpBitwiseAnd %i32 $b %15u
             $cell = OpAccessChain %to_cell %shared $index
             $old = OpAtomic{opcode} %i32 $cell %Group %0u $c
             {WAIT}
             $other = OpBitwiseXor %i32 %own %21u
             $other_cell = OpAccessChain %to_cell %shared $other
             $r = OpLoad %i32 $other_cell
             {WAIT}"
        );
        table.add("i32 i32 i32:small i32", &code);
    }
    compare(&table);
}
