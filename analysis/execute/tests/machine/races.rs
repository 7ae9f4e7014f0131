//! Which accesses of two invocations race.

use spirv_lens_execute::Cause;

use crate::run;

const BARRIER: &str = "call void @_Z7barrierj(i32 1)";
const READ: &str = "load i32, ptr %out";
const WRITE: &str = "store i32 7, ptr %out";
const WRITE_ANOTHER: &str = "store i32 8, ptr %out";
const ADD: &str = "atomicrmw add ptr %out, i32 1 monotonic";

/// Whether it races that invocation 0 does `first`, all do `between`, and invocation 1 does `second`.
fn races(groups: u32, [first, between, second]: [&str; 3]) -> bool {
    let body = format!(
        "  %is_first = icmp eq i32 %id, 0
           br i1 %is_first, label %first, label %between
         first:
           {first}
           br label %between
         between:
           {between}
           br i1 %is_first, label %done, label %second
         second:
           {second}
           br label %done
         done:"
    );
    match run(groups, 2 / groups, &body, "").stop {
        Some(Cause::Race) => true,
        None => false,
        Some(other) => panic!("{other}"),
    }
}

#[test]
fn a_write_races_with_any_plain_access() {
    for (first, second) in [(WRITE, READ), (READ, WRITE), (WRITE, WRITE_ANOTHER)] {
        assert!(races(1, [first, "", second]), "{first}; {second}");
        assert!(!races(1, [first, BARRIER, second]), "{first}; {second}");
    }
    assert!(!races(1, [READ, "", READ]));
}

#[test]
fn a_barrier_does_not_order_two_groups() {
    assert!(races(2, [WRITE, BARRIER, READ]));
}

#[test]
fn a_read_is_remembered_after_that_of_the_writer() {
    assert!(races(1, ["", READ, WRITE]));
}

#[test]
fn atomics_race_only_with_plain_accesses() {
    assert!(!races(1, [ADD, "", ADD]));
    assert!(!races(2, [ADD, "", ADD]));
    assert!(races(1, [ADD, "", READ]));
    assert!(races(1, [WRITE, "", ADD]));
}

#[test]
fn writing_the_same_value_is_no_race() {
    assert!(!races(1, [WRITE, "", WRITE]));
}

#[test]
fn an_initializer_runs_before_everyone() {
    let body = "%value = load i32, ptr addrspace(1) @table\nstore i32 %value, ptr %own";
    run(2, 2, body, "@table = addrspace(1) global i32 5").assert_starts_with(&[5; 4]);
    let body = "store i32 %id, ptr addrspace(1) @table";
    assert_eq!(run(2, 2, body, "@table = addrspace(1) global i32 5").stop, Some(Cause::Race));
}

#[test]
fn each_group_has_its_own_local_memory() {
    let body = "store i32 %id, ptr addrspace(3) @cell
                %value = load i32, ptr addrspace(3) @cell
                store i32 %value, ptr %own";
    let cell = "@cell = addrspace(3) global i32 undef";
    run(3, 1, body, cell).assert_starts_with(&[0, 1, 2]);
    assert_eq!(run(1, 3, body, cell).stop, Some(Cause::Race));
}
