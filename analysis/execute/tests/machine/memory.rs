//! Faults, undefined values, and variables. Most tests access memory twice, since the first access
//! to a page takes another way through the machine than the later ones.

use spirv_lens_execute::{Cause, FlawKind};

use crate::run;

fn stop_of(body: &str, other_items: &str) -> Option<Cause> {
    run(1, 1, body, other_items).stop
}

#[test]
fn an_object_ends_inside_its_last_page() {
    let store_at = |offset: u32| {
        let body = format!(
            "%last = getelementptr i8, ptr %out, i32 76
             store i32 1, ptr %last
             %at = getelementptr i8, ptr %out, i32 {offset}
             store i32 2, ptr %at, align 1"
        );
        stop_of(&body, "")
    };
    assert_eq!(store_at(76), None);
    assert_eq!(store_at(77), Some(Cause::OutOfBounds));
}

#[test]
fn an_address_has_to_be_as_aligned_as_is_promised() {
    let body = "store i64 0, ptr %out
                %odd = getelementptr i8, ptr %out, i32 2
                load i32, ptr %odd, align 4";
    assert_eq!(stop_of(body, ""), Some(Cause::Misaligned));
}

#[test]
fn a_constant_cannot_be_written() {
    let body = "load i32, ptr @one\nstore i32 2, ptr @one";
    assert_eq!(stop_of(body, "@one = constant i32 1"), Some(Cause::WritesConstant));
}

#[test]
fn an_alloca_ends_with_its_function() {
    let leak = "define ptr @leak() {\n%cell = alloca i32\nstore i32 1, ptr %cell\nret ptr %cell\n}";
    assert_eq!(
        stop_of("%gone = call ptr @leak()\nload i32, ptr %gone", leak),
        Some(Cause::NoObject)
    );
}

#[test]
fn inbounds_reaches_one_past_the_end() {
    let there_and_back = |words: i32| {
        let body = format!(
            "store i32 1, ptr %out
             %there = getelementptr inbounds i32, ptr %out, i32 {words}
             %back = getelementptr i32, ptr %there, i32 {}
             store i32 2, ptr %back",
            -words
        );
        stop_of(&body, "")
    };
    assert_eq!(there_and_back(20), None);
    assert_eq!(there_and_back(21), Some(Cause::Poison(FlawKind::WildAddress)));
    assert_eq!(there_and_back(-1), Some(Cause::Poison(FlawKind::WildAddress)));
}

#[test]
fn each_byte_is_defined_or_not() {
    let body = "store i64 -1, ptr %out
                store i8 poison, ptr %out
                %whole = load i64, ptr %out
                %copy = getelementptr i32, ptr %out, i32 2
                store i64 %whole, ptr %copy
                store i32 5, ptr %copy";
    assert_eq!(run(1, 1, body, "").out[..4], [None, Some(-1), Some(5), None]);
}

#[test]
fn a_variable_is_new_each_time() {
    let body = "  br label %again
                again:
                  %at = phi ptr [ %out, %entry ], [ %next, %again ]
                  %variable = alloca i32
                  %old = load i32, ptr %variable
                  store i32 %old, ptr %at
                  store i32 1, ptr %variable
                  %next = getelementptr i32, ptr %at, i32 1
                  %is_first = icmp eq ptr %at, %out
                  br i1 %is_first, label %again, label %done
                done:";
    assert_eq!(run(1, 1, body, "").out[..3], [None, None, Some(0)]);
}

#[test]
fn a_variable_can_change_through_its_address() {
    let set = "define void @set(ptr %to) {\nstore i32 258, ptr %to\nret void\n}";
    for change in [
        "call void @set(ptr %variable)",
        "store i16 258, ptr %variable",
        "call void @llvm.memcpy(ptr %variable, ptr @value, i64 4, i1 false)",
        "%alias = select i1 true, ptr %variable, ptr %out\nstore i32 258, ptr %alias",
        "%number = ptrtoint ptr %variable to i64
         %alias = inttoptr i64 %number to ptr
         store i32 258, ptr %alias",
        "%holder = alloca ptr
         store ptr %variable, ptr %holder
         %alias = load ptr, ptr %holder
         store i32 258, ptr %alias",
    ] {
        let body = format!(
            "%variable = alloca i32
             store i32 1, ptr %variable
             {change}
             %value = load i32, ptr %variable
             store i32 %value, ptr %out"
        );
        run(1, 1, &body, &format!("{set}\n@value = constant i32 258")).assert_starts_with(&[258]);
    }
}

#[test]
fn only_what_is_touched_counts_against_the_limit() {
    let fill = |bytes: u32| {
        let body = format!(
            "%first = alloca [60000 x i8]
             %second = alloca [60000 x i8]
             call void @llvm.memset(ptr %first, i8 0, i32 {bytes}, i1 false)
             call void @llvm.memset(ptr %first, i8 0, i32 {bytes}, i1 false)
             call void @llvm.memset(ptr %second, i8 0, i32 {bytes}, i1 false)"
        );
        stop_of(&body, "")
    };
    assert_eq!(fill(25_000), None);
    assert_eq!(fill(35_000), Some(Cause::OutOfMemory(1 << 16)));
}

#[test]
fn one_object_cannot_be_larger_than_the_limit() {
    assert_eq!(stop_of("alloca [1000000000 x i8]", ""), Some(Cause::OutOfMemory(1 << 16)));
}

#[test]
fn an_inexact_exact_division_is_only_poison() {
    let ran = run(1, 1, "%half = udiv exact i32 3, 2\nstore i32 %half, ptr %out", "");
    assert_eq!((ran.out[0], ran.stop), (None, None));
    assert_eq!(stop_of("udiv i32 3, %id", ""), Some(Cause::Poison(FlawKind::Division)));
}
