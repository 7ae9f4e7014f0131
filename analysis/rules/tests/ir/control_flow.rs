use expect_test::expect;

use crate::support::check;
use crate::targets::check_shader;

#[test]
fn a_shader_cannot_call_itself() {
    check_shader(expect![[r#"
        define void @f() {
          call void @f()
        ; ^^^^^^^^^^^^^^ error[control-flow/recursion]: this call makes `@f` recursive (`@f` → `@f`), which Vulkan forbids
        ; = note: rewrite it as a loop
          ret void
        }
    "#]]);
}

#[test]
fn a_cycle_of_calls_is_blamed_on_the_call_that_closes_it() {
    check_shader(expect![[r#"
        define void @b() {
          call void @a()
        ; ^^^^^^^^^^^^^^ error[control-flow/recursion]: this call makes `@a` recursive (`@a` → `@b` → `@a`), which Vulkan forbids
        ; = note: rewrite it as a loop
          ret void
        }
        define void @a() {
          call void @b()
          ret void
        }
        define void @main() {
          call void @a()
          ret void
        }
    "#]]);
}

#[test]
fn a_long_cycle_is_abbreviated() {
    check_shader(expect![[r#"
        define void @a() { call void @b() ret void }
        define void @b() { call void @c() ret void }
        define void @c() { call void @d() ret void }
        define void @d() { call void @e() ret void }
        define void @e() { call void @f() ret void }
        define void @f() { call void @g() ret void }
        define void @g() { call void @a() ret void }
        ;                  ^^^^^^^^^^^^^^ error[control-flow/recursion]: this call makes `@a` recursive (`@a` → `@b` → `@c` → `@d` → `@e` → `@f` → … → `@a`), which Vulkan forbids
        ;                  = note: rewrite it as a loop
    "#]]);
}

#[test]
fn a_kernel_may_be_recursive() {
    check(expect![[r#"
        define void @f() {
          call void @f()
          ret void
        }
    "#]]);
}

#[test]
fn one_branch_gives_a_loop_two_entries() {
    check_shader(expect![[r#"
        define void @f(i1 %c) {
          br i1 %c, label %ping, label %pong
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[control-flow/irreducible]: this branch gives a loop two entries, `%ping` and `%pong`, and a shader's loop needs one header
        ; = note: enter through one block, and branch inside the loop; `opt -passes=fix-irreducible` does that
        ping:
          br label %pong
        pong:
          br label %ping
        }
    "#]]);
}

#[test]
fn two_branches_give_a_loop_two_entries() {
    check_shader(expect![[r#"
        define void @f(i1 %c) {
          br i1 %c, label %ping, label %detour
        ; ------------------------------------ related: this one enters at `%ping`
        detour:
          br label %pong
        ; ^^^^^^^^^^^^^^ error[control-flow/irreducible]: this branch gives a loop two entries, `%ping` and `%pong`, and a shader's loop needs one header
        ; = note: enter through one block, and branch inside the loop; `opt -passes=fix-irreducible` does that
        ping:
          br label %pong
        pong:
          br label %ping
        }
    "#]]);
}

#[test]
fn a_loop_with_one_header_is_fine() {
    check_shader(expect![[r#"
        define void @f(i1 %c) {
          br label %head
        head:
          br i1 %c, label %body, label %done
        body:
          br label %head
        done:
          ret void
        }
    "#]]);
}
