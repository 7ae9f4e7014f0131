use expect_test::expect;

use crate::support::check;

#[test]
fn a_symbol_is_defined_once() {
    check(expect![[r#"
        @g = addrspace(1) global i32 0
        ;- related: the first definition
        @g = addrspace(1) global i32 1
        ;^ error[syntax/duplicate-name]: `@g` is defined twice
    "#]]);
}

#[test]
fn attribute_groups_and_named_metadata_may_be_given_twice() {
    check(expect![[r#"
        attributes #0 = { nounwind }
        attributes #0 = { noinline }
        !list = !{}
        !list = !{}
    "#]]);
}

#[test]
fn a_local_is_defined_once() {
    check(expect![[r#"
        define void @f(i32 %n) {
        ;                  -- related: the first definition
          %n = add i32 1, 2
        ; ^^ error[syntax/duplicate-name]: `%n` is defined twice
          ret void
        }
    "#]]);
}

#[test]
fn the_entry_block_takes_a_number() {
    check(expect![[r#"
        define void @f() {
          %0 = add i32 1, 2
        ; ^^ error[syntax/duplicate-name]: `%0` is defined twice
        ; - related: an unnamed value or block gets that number here
          ret void
        }
    "#]]);
}

#[test]
fn numbers_may_skip_but_not_go_back() {
    check(expect![[r#"
        define void @f() {
          %5 = add i32 1, 2
          %3 = add i32 1, 2
        ; ^^ error[syntax/duplicate-name]: `%3` is out of order: the next number is `%6` or higher
          ret void
        }
    "#]]);
}

#[test]
fn a_misspelled_local_is_corrected_in_each_use() {
    check(expect![[r#"
        define i32 @f(i32 %height) {
          %a = add i32 %hieght, 1
        ;              ^^^^^^^ error[syntax/undefined-name]: `%hieght` is not defined; did you mean `%height`?
        ;              = guess: Change to %height
        ;              =   - %a = add i32 %hieght, 1
        ;              =   - %b = add i32 %hieght, %unrelated
        ;              =   + %a = add i32 %height, 1
        ;              =   + %b = add i32 %height, %unrelated
          %b = add i32 %hieght, %unrelated
        ;                       ^^^^^^^^^^ error[syntax/undefined-name]: `%unrelated` is not defined
          ret i32 %b
        }
    "#]]);
}

#[test]
fn a_misspelled_label_is_compared_with_labels_only() {
    check(expect![[r#"
        define void @f(i32 %finis) {
          br label %finish
        ;          ^^^^^^^ error[syntax/undefined-name]: `%finish` is not defined; did you mean `%finished`?
        ;          = guess: Change to %finished
        ;          =   - br label %finish
        ;          =   + br label %finished
        finished:
          ret void
        }
    "#]]);
}

#[test]
fn a_misspelled_symbol_is_reported_once() {
    check(expect![[r#"
        @count = addrspace(1) global i32 0
        define spir_kernel void @k() {
          store i32 1, ptr addrspace(1) @cuont
        ;                               ^^^^^^ error[syntax/undefined-name]: `@cuont` is not defined; did you mean `@count`?
        ;                               = guess: Change to @count
        ;                               =   - store i32 1, ptr addrspace(1) @cuont
        ;                               =   + store i32 1, ptr addrspace(1) @count
          store i32 2, ptr addrspace(1) @cuont
          %v = alloca %Missing
        ;             ^^^^^^^^ error[syntax/undefined-name]: `%Missing` is not defined
          ret void
        }
    "#]]);
}

#[test]
fn intrinsics_and_attribute_groups_need_no_definition() {
    check(expect![[r#"
        define void @f() #7 {
          call void @llvm.trap()
          ret void
        }
    "#]]);
}

#[test]
fn a_broken_header_does_not_make_its_parameters_undefined() {
    check(expect![[r#"
        define i32 @f(i32 %a,, i32 %b) {
        ;                    ^ error[syntax/parse]: expected a type, found `,`
          ret i32 %b
        }
    "#]]);
}
