//! Where the invocations of a subgroup come together again, in IR, which names no merge blocks.

use spirv_lens_execute::Cause;

use crate::run;

const COUNT_ACTIVE: &str = "call i32 @_Z20sub_group_reduce_addi(i32 1)";
const BARRIER: &str = "call void @_Z7barrierj(i32 1)";

#[test]
fn after_a_branch_whatever_the_order_of_the_blocks() {
    let body = format!(
        "  %is_first = icmp eq i32 %id, 0
           br i1 %is_first, label %alone, label %others
         merge:
           %in_arm = phi i32 [ %one, %alone ], [ %three, %others ]
           %after = {COUNT_ACTIVE}
           %tens = mul i32 %after, 10
           %both = add i32 %tens, %in_arm
           store i32 %both, ptr %own
           ret void
         alone:
           %one = {COUNT_ACTIVE}
           br label %merge
         others:
           %three = {COUNT_ACTIVE}
           br label %merge
         unused:"
    );
    run(1, 4, &body, "").assert_starts_with(&[41, 43, 43, 43]);
}

#[test]
fn in_each_round_of_nested_loops() {
    // Twice, invocation n goes round n + 1 times and sums how many are with it: 4, 3, 2, 1.
    let body = format!(
        "  br label %outer
         outer:
           %is_second = phi i1 [ false, %entry ], [ true, %latch ]
           %before = phi i32 [ 0, %entry ], [ %sum, %latch ]
           br label %inner
         inner:
           %round = phi i32 [ 0, %outer ], [ %next, %inner ]
           %so_far = phi i32 [ %before, %outer ], [ %sum, %inner ]
           %active = {COUNT_ACTIVE}
           %sum = add i32 %so_far, %active
           %next = add i32 %round, 1
           %is_last = icmp eq i32 %round, %id
           br i1 %is_last, label %latch, label %inner
         latch:
           br i1 %is_second, label %done, label %outer
         done:
           store i32 %sum, ptr %own"
    );
    run(1, 4, &body, "").assert_starts_with(&[8, 14, 18, 20]);
}

#[test]
fn two_calls_of_one_function_are_apart() {
    let count = format!("define i32 @count() {{\n%active = {COUNT_ACTIVE}\nret i32 %active\n}}");
    let body = "  %is_first = icmp eq i32 %id, 0
                  br i1 %is_first, label %alone, label %others
                alone:
                  %one = call i32 @count()
                  store i32 %one, ptr %own
                  ret void
                others:
                  %three = call i32 @count()
                  store i32 %three, ptr %own";
    run(1, 4, body, &count).assert_starts_with(&[1, 3, 3, 3]);
}

#[test]
fn those_that_have_returned_or_do_not_exist_take_no_part() {
    let body = format!(
        "  %leaves = icmp eq i32 %id, 1
           br i1 %leaves, label %done, label %stay
         stay:
           %active = {COUNT_ACTIVE}
           store i32 %active, ptr %own
           br label %done
         done:"
    );
    run(1, 6, &body, "").assert_starts_with(&[3, 0, 3, 3, 2, 2]);
}

#[test]
fn a_barrier_has_to_be_the_same_one_for_all() {
    let with_second_arm = |arm: &str| {
        let body = format!(
            "  %is_first = icmp eq i32 %id, 0
               br i1 %is_first, label %alone, label %others
             alone:
               {BARRIER}
               ret void
             others:
               {arm}"
        );
        run(1, 8, &body, "").stop
    };
    assert_eq!(with_second_arm(""), Some(Cause::DivergentBarrier));
    assert_eq!(with_second_arm(BARRIER), Some(Cause::DivergentBarrier));
}

#[test]
fn an_endless_loop_runs_out_of_steps() {
    let ran = run(1, 1, "br label %again\nagain:\nbr label %again\nunused:", "");
    assert_eq!(ran.stop, Some(Cause::OutOfSteps(1 << 20)));
}
