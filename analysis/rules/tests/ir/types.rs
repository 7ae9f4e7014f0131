use expect_test::expect;

use crate::support::check;
use crate::targets::{check_shader, check_with_extension};

#[test]
fn no_float_is_wider_than_a_double() {
    check(expect![[r#"
        define void @f(double %a, fp128 %b) {
        ;                         ^^^^^^^^ error[type/float-width]: SPIR-V has no `fp128`: its widest float has 64 bits
          ret void
        }
    "#]]);
}

#[test]
fn a_struct_of_a_kernel_cannot_hold_an_empty_array() {
    check(expect![[r#"
        %Packet = type { i32, [0 x i32] }
        ;-------------------------------- related: `%Packet` contains it
        @alone = external addrspace(1) global [0 x i32]
        @packet = external addrspace(1) global %Packet
        ;                                      ^^^^^^^ error[type/runtime-array]: the member `[0 x i32]` would be a runtime array, and only shaders have those
        ;                                      = note: give it one element, and index past that
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn a_struct_of_a_shader_may_hold_an_empty_array() {
    check_shader(expect![[r#"
        @packet = external addrspace(11) global { i32, [0 x i32] }
        define void @main() {
          ret void
        }
    "#]]);
}

#[test]
fn a_kernel_has_vectors_of_some_sizes_only() {
    check(expect![[r#"
        define void @f(<1 x i32> %a, <16 x i32> %b, <5 x i32> %c) {
        ;                                           ^^^^^^^^^^^^ error[type/vector-size]: `<5 x i32>` is not a SPIR-V vector: kernels allow 2, 3, 4, 8 or 16 components
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_has_vectors_of_up_to_four_components() {
    check_shader(expect![[r#"
        define void @f(<4 x i32> %a, <8 x i32> %b) {
        ;                            ^^^^^^^^^^^^ error[type/vector-size]: `<8 x i32>` is not a SPIR-V vector: shaders allow 2, 3 or 4 components
          ret void
        }
    "#]]);
}

#[test]
fn a_vector_may_have_any_size_with_the_extension() {
    let module = expect![[r#"
        define void @f(<5 x i32> %a) {
          ret void
        }
    "#]];
    check_with_extension("SPV_EXT_long_vector", module);
}

#[test]
fn a_local_is_used_as_the_type_that_it_has() {
    check(expect![[r#"
        define void @f(i32 %n) {
        ;                  -- related: defined here
        ;                  -- related: defined here
          %written = add i64 %n, 1
        ;                ^^^^^^ error[type/operand-mismatch]: `%n` is `i32`, but is used as `i64`
        ;                = guess: Change the type to i32
        ;                =   - %written = add i64 %n, 1
        ;                =   + %written = add i32 %n, 1
          %implied = add i64 1, %n
        ;                       ^^ error[type/operand-mismatch]: `%n` is `i32`, but is used as `i64`
          ret void
        }
    "#]]);
}

#[test]
fn a_global_is_used_in_the_address_space_that_it_has() {
    check(expect![[r#"
        @g = addrspace(1) global i32 0
        ;- related: defined here
        define spir_kernel void @k() {
          store i32 1, ptr @g
        ;              ^^^^^^ error[type/operand-mismatch]: `@g` is `ptr addrspace(1)`, but is used as `ptr`
        ;              = guess: Change the type to ptr addrspace(1)
        ;              =   - store i32 1, ptr @g
        ;              =   + store i32 1, ptr addrspace(1) @g
          ret void
        }
    "#]]);
}

#[test]
fn an_alias_is_another_spelling_of_its_type() {
    check(expect![[r#"
        %Word = type i32
        define i32 @f(%Word %n) {
          ret i32 %n
        }
    "#]]);
}

#[test]
fn a_function_returns_its_result_type() {
    check(expect![[r#"
        define void @f() {
          ret i32 0
        ; ^^^^^^^^^ error[type/operand-mismatch]: this returns `i32`, but `@f` returns `void`
        }
    "#]]);
}

#[test]
fn a_condition_is_an_i1() {
    check(expect![[r#"
        define void @f(i32 %n) {
          %v = select i32 %n, i32 1, i32 2
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `select` needs an `i1` condition, and this is `i32`
          br i32 %n, label %done, label %done
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `br` needs an `i1` condition, and this is `i32`
        done:
          ret void
        }
    "#]]);
}

#[test]
fn select_chooses_between_values_of_one_type() {
    check(expect![[r#"
        define void @f(i1 %c) {
          %v = select i1 %c, i32 1, i64 2
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `select` chooses between `i32` and `i64`
          ret void
        }
    "#]]);
}

#[test]
fn memory_is_reached_through_a_pointer() {
    check(expect![[r#"
        define void @f(i64 %n) {
          %p = getelementptr i32, i64 %n, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `getelementptr` needs a pointer, and this is `i64`
          %v = load i32, i64 %n
        ; ^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `load` needs a pointer, and this is `i64`
          ret void
        }
    "#]]);
}

#[test]
fn indices_select_a_member() {
    check(expect![[r#"
        define void @f(ptr %p) {
          %q = getelementptr { i32 }, ptr %p, i32 0, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: these indices select nothing in `{ i32 }`
          ret void
        }
    "#]]);
}

#[test]
fn arithmetic_takes_its_own_kind_of_number() {
    check(expect![[r#"
        define void @f(i32 %n, float %x) {
          %a = fadd i32 %n, %n
        ; ^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `fadd` needs floats, and this is `i32`
          %b = add float %x, %x
        ; ^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `add` needs integers, and this is `float`
          %c = icmp eq float %x, %x
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `icmp` needs integers or pointers, and this is `float`
          ret void
        }
    "#]]);
}

#[test]
fn a_wrong_cast_names_the_right_one() {
    check(expect![[r#"
        define void @f(i32 %n, float %x, ptr %p) {
          %a = trunc i32 %n to i64
        ; ^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `trunc` cannot turn `i32` into `i64`: use `zext`
          %b = zext i32 %n to i16
        ; ^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `zext` cannot turn `i32` into `i16`: use `trunc`
          %c = fptrunc float %x to double
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `fptrunc` cannot turn `float` into `double`: use `fpext`
          %d = fpext float %x to half
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `fpext` cannot turn `float` into `half`: use `fptrunc`
          %e = bitcast i32 %n to double
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `bitcast` cannot turn `i32` into `double`: use `sitofp`
          %f = trunc float %x to i32
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `trunc` cannot turn `float` into `i32`: use `fptosi`
          %g = bitcast ptr %p to i64
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `bitcast` cannot turn `ptr` into `i64`: use `ptrtoint`
          %h = bitcast i32 %n to ptr
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `bitcast` cannot turn `i32` into `ptr`: use `inttoptr`
          %i = bitcast ptr %p to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `bitcast` cannot turn `ptr` into `ptr addrspace(4)`: use `addrspacecast`
          %j = addrspacecast ptr %p to ptr
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `addrspacecast` cannot turn `ptr` into `ptr`: use `bitcast`
          ret void
        }
    "#]]);
}

#[test]
fn a_bitcast_may_change_the_shape() {
    check(expect![[r#"
        define void @f(i32 %n, <2 x i16> %v) {
          %a = bitcast i32 %n to float
          %b = bitcast <2 x i16> %v to i32
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_between_types_of_one_width_is_a_bitcast() {
    check(expect![[r#"
        define void @f(i32 %n, float %x) {
          %a = zext i32 %n to i32
        ; ^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `zext` cannot turn `i32` into `i32`: use `bitcast`
          %b = fpext float %x to float
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `fpext` cannot turn `float` into `float`: use `bitcast`
          %c = zext i32 %n to float
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `zext` cannot turn `i32` into `float`: use `sitofp`
          %d = trunc float %x to i8
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `trunc` cannot turn `float` into `i8`: use `fptosi`
          ret void
        }
    "#]]);
}

#[test]
fn a_wrong_type_with_an_attribute_after_it_has_no_fix() {
    check(expect![[r#"
        declare void @Use(i64)
        define void @f(i32 %n) {
        ;                  -- related: defined here
          call void @Use(i64 noundef %n)
        ;                ^^^^^^^^^^^^^^ error[type/operand-mismatch]: `%n` is `i32`, but is used as `i64`
          ret void
        }
    "#]]);
}
