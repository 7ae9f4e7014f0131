//! What holds for every rule: dead code, repeated faults and other targets.

use expect_test::expect;

use crate::support::check;

#[test]
fn all_faults_show_at_once() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c, ptr addrspace(1) %p) {
          %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        ; = fix: Load through the addrspace(2) pointer
        ; =   - %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; =   - %v = load volatile i32, ptr addrspace(4) %g
        ; =   + %v = load volatile i32, ptr addrspace(2) %c
          %v = load volatile i32, ptr addrspace(4) %g
          %s = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/float-atomic]: `atomicrmw fadd` on `float` needs the extension SPV_EXT_shader_atomic_float_add
        ; = fix: Enable SPV_EXT_shader_atomic_float_add on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o -
          %t = add i32 %v,
        ;                 ^ error[syntax/parse]: expected a value before the end of the line
          store i128 1, ptr addrspace(1) %p
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/integer-width]: `i128` needs the extension SPV_ALTERA_arbitrary_precision_integers
        ; = note: core SPIR-V has integers of 8, 16, 32 and 64 bits
        ; = fix: Enable SPV_ALTERA_arbitrary_precision_integers on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers %s -o -
          store i128 2, ptr addrspace(1) %p
          %u = fadd i32 %v, %v
        ; ^^^^^^^^^^^^^^^^^^^^ error[type/operand-mismatch]: `fadd` needs floats, and this is `i32`
          ret i32 0
        ; ^^^^^^^^^ error[type/operand-mismatch]: this returns `i32`, but `@k` returns `void`
        }
    "#]]);
}

#[test]
fn a_fault_in_dead_code_is_a_warning() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        ; = note: nothing uses this value yet, so the backend drops it
        ; = fix: Load through the addrspace(2) pointer
        ; =   - %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
          ret void
        }
    "#]]);
}

#[test]
fn a_type_is_reported_where_it_is_live_rather_than_where_it_is_dead() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %dead = add i128 1, 2
          store i128 1, ptr addrspace(1) %p
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/integer-width]: `i128` needs the extension SPV_ALTERA_arbitrary_precision_integers
        ; = note: core SPIR-V has integers of 8, 16, 32 and 64 bits
        ; = fix: Enable SPV_ALTERA_arbitrary_precision_integers on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_faulty_type_is_found_beside_one_that_is_known_to_be_sound() {
    check(expect![[r#"
        %Sound = type { i32 }
        %Quad = type { %Sound, fp128 }
        ;----------------------------- related: `%Quad` contains it
        %Both = type { %Sound, %Quad }
        define void @f(%Sound %a) {
          ret void
        }
        define void @g(%Both %a) {
        ;              ^^^^^^^^ error[type/float-width]: SPIR-V has no `fp128`: its widest float has 64 bits
          ret void
        }
    "#]]);
}

#[test]
fn a_type_inside_a_named_one_links_to_the_definition() {
    check(expect![[r#"
        %Wide = type { i32, i128 }
        ;------------------------- related: `%Wide` contains it
        @g = external addrspace(1) global %Wide
        ;                                 ^^^^^ error[capability/integer-width]: `i128` needs the extension SPV_ALTERA_arbitrary_precision_integers
        ;                                 = note: core SPIR-V has integers of 8, 16, 32 and 64 bits
        ;                                 = fix: Enable SPV_ALTERA_arbitrary_precision_integers on the RUN line
        ;                                 =   + ; RUN: llc -O0 --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers %s -o -
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn an_instruction_gets_one_error_but_one_for_each_missing_extension() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          store fp128 0xL00000000000000000000000000000000, ptr addrspace(2) %c
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/float-width]: SPIR-V has no `fp128`: its widest float has 64 bits
          store bfloat 1.0, ptr addrspace(2) %c
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/bfloat]: `bfloat` needs the extension SPV_KHR_bfloat16
        ; = fix: Enable SPV_KHR_bfloat16 on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_KHR_bfloat16 %s -o -
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/read-only]: this stores through `%c`, but addrspace(2) (UniformConstant) is read-only
          ret void
        }
    "#]]);
}

#[test]
fn globals_are_not_compiled_without_a_function() {
    check(expect![[r#"
        @g = addrspace(4) global i32 0
    "#]]);
}

#[test]
fn another_target_gets_only_the_errors_of_the_parser() {
    check(expect![[r#"
        target triple = "x86_64-unknown-linux-gnu"
        ;^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ note[backend/other-target]: this file is for `x86_64-unknown-linux-gnu`, so only its syntax is checked
        ;= note: to compile it to SPIR-V anyway, ask for a triple, as in --triple spirv64
        define void @f(ptr %p) {
          store i128 1, ptr %p
          store i32 %missing, ptr %p
        ;           ^^^^^^^^ error[syntax/undefined-name]: `%missing` is not defined
          ret void
        }
    "#]]);
}
