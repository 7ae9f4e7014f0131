use expect_test::expect;

use crate::support::check;

#[test]
fn a_kernel_cannot_be_called() {
    check(expect![[r#"
        define spir_kernel void @inner() {
        ;                       ------ related: defined here
          ret void
        }
        define spir_kernel void @outer() {
          call spir_kernel void @inner()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/kernel]: `@inner` is an entry point, and SPIR-V does not let one be called
        ; = note: move its body into a `spir_func`, and call that from both
          ret void
        }
    "#]]);
}

#[test]
fn an_argument_has_the_type_of_its_parameter() {
    check(expect![[r#"
        declare void @Record(i32)
        ;            ------- related: the callee
        define spir_kernel void @k() {
          call void @Record(i64 1)
        ;                   ^^^^^ error[call/signature]: argument 1 is `i64`, but `@Record` takes `i32`
        ;                   = note: LLVM allows this call, but `OpFunctionCall` must have the callee's own types
          ret void
        }
    "#]]);
}

#[test]
fn a_call_passes_one_argument_for_each_parameter() {
    check(expect![[r#"
        declare void @Record(i32)
        ;            ------- related: the callee
        ;            ------- related: the callee
        define spir_kernel void @k() {
          call void @Record()
        ; ^^^^^^^^^^^^^^^^^^^ error[call/signature]: `@Record` takes 1 argument, and this call passes 0
        ; = note: LLVM allows this call, but `OpFunctionCall` must have the callee's own types
          call void @Record(i32 1, i32 2)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/signature]: `@Record` takes 1 argument, and this call passes 2
        ; = note: LLVM allows this call, but `OpFunctionCall` must have the callee's own types
          ret void
        }
    "#]]);
}

#[test]
fn another_result_type_is_an_error_only_when_it_is_used() {
    check(expect![[r#"
        declare i32 @Next()
        ;           ----- related: the callee
        ;           ----- related: the callee
        define spir_kernel void @k(ptr addrspace(1) %out) {
          %unused = call i64 @Next()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[call/signature]: this call gives `i64`, but `@Next` returns `i32`
        ; = note: LLVM allows this call, but `OpFunctionCall` must have the callee's own types
          %used = call i64 @Next()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^ error[call/signature]: this call gives `i64`, but `@Next` returns `i32`
        ; = note: LLVM allows this call, but `OpFunctionCall` must have the callee's own types
          store i64 %used, ptr addrspace(1) %out
          ret void
        }
    "#]]);
}

#[test]
fn another_signature_is_a_warning_for_a_builtin() {
    check(expect![[r#"
        declare void @_Z7barrierj(i64)
        ;            ------------ related: the callee
        define spir_kernel void @k() {
          call void @_Z7barrierj(i32 1)
        ;                        ^^^^^ warning[call/signature]: argument 1 is `i32`, but `@_Z7barrierj` takes `i64`
        ;                        = note: LLVM allows this call, but `OpFunctionCall` must have the callee's own types
          ret void
        }
    "#]]);
}

#[test]
fn the_signature_of_an_intrinsic_is_left_to_llvm() {
    check(expect![[r#"
        declare void @llvm.assume(i1)
        define spir_kernel void @k() {
          call void @llvm.assume(i32 1)
          ret void
        }
    "#]]);
}

#[test]
fn each_type_of_spec_constant_composite_needs_its_own_name() {
    check(expect![[r#"
        declare { i32, i32 } @_Z29__spirv_SpecConstantCompositeii(i32, i32)
        ;                    ------------------------------------ related: declared here
        ;                    ------------------------------------ related: declared here
        ;                    ------------------------------------ related: declared here
        %struct.Pair = type { i32, i32 }
        define spir_kernel void @k() {
          %vector = call <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/spec-constant-composite]: this call gives `<2 x i32>`, but `@_Z29__spirv_SpecConstantCompositeii` is declared to return `{ i32, i32 }`
        ; = note: a mangled name leaves out the result, so two composites of the same members share one name, and the backend builds the declared type for both
        ; = fix: Declare and call @_Z29__spirv_SpecConstantCompositeii_RDv2_i
        ; =   - %vector = call <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
        ; =   + declare <2 x i32> @_Z29__spirv_SpecConstantCompositeii_RDv2_i(i32, i32)
        ; =   + %vector = call <2 x i32> @_Z29__spirv_SpecConstantCompositeii_RDv2_i(i32 1, i32 2)
          %array = call [2 x i32] @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/spec-constant-composite]: this call gives `[2 x i32]`, but `@_Z29__spirv_SpecConstantCompositeii` is declared to return `{ i32, i32 }`
        ; = note: a mangled name leaves out the result, so two composites of the same members share one name, and the backend builds the declared type for both
        ; = fix: Declare and call @_Z29__spirv_SpecConstantCompositeii_RA2_i
        ; =   - %array = call [2 x i32] @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
        ; =   + declare [2 x i32] @_Z29__spirv_SpecConstantCompositeii_RA2_i(i32, i32)
        ; =   + %array = call [2 x i32] @_Z29__spirv_SpecConstantCompositeii_RA2_i(i32 1, i32 2)
          %named = call %struct.Pair @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/spec-constant-composite]: this call gives `%struct.Pair`, but `@_Z29__spirv_SpecConstantCompositeii` is declared to return `{ i32, i32 }`
        ; = note: a mangled name leaves out the result, so two composites of the same members share one name, and the backend builds the declared type for both
        ; = fix: Declare and call @_Z29__spirv_SpecConstantCompositeii_R11struct_Pair
        ; =   - %named = call %struct.Pair @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
        ; =   + declare %struct.Pair @_Z29__spirv_SpecConstantCompositeii_R11struct_Pair(i32, i32)
        ; =   + %named = call %struct.Pair @_Z29__spirv_SpecConstantCompositeii_R11struct_Pair(i32 1, i32 2)
          %declared = call { i32, i32 } @_Z29__spirv_SpecConstantCompositeii(i32 1, i32 2)
          ret void
        }
    "#]]);
}

#[test]
fn a_spec_constant_composite_loses_the_suffix_of_the_wrong_type() {
    check(expect![[r#"
        declare [1 x i32] @_Z29__spirv_SpecConstantCompositei_RA1_i(i32)
        ;                 ----------------------------------------- related: declared here
        define spir_kernel void @k() {
          %v = call { i32 } @_Z29__spirv_SpecConstantCompositei_RA1_i(i32 1)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/spec-constant-composite]: this call gives `{ i32 }`, but `@_Z29__spirv_SpecConstantCompositei_RA1_i` is declared to return `[1 x i32]`
        ; = note: a mangled name leaves out the result, so two composites of the same members share one name, and the backend builds the declared type for both
        ; = fix: Declare and call @_Z29__spirv_SpecConstantCompositei_RStiE
        ; =   - %v = call { i32 } @_Z29__spirv_SpecConstantCompositei_RA1_i(i32 1)
        ; =   + declare { i32 } @_Z29__spirv_SpecConstantCompositei_RStiE(i32)
        ; =   + %v = call { i32 } @_Z29__spirv_SpecConstantCompositei_RStiE(i32 1)
          ret void
        }
    "#]]);
}

#[test]
fn only_a_builtin_may_be_variadic() {
    check(expect![[r#"
        declare void @trace(i32, ...)
        ;            ------ related: the callee
        declare i32 @printf(ptr addrspace(2), ...)
        define spir_kernel void @k(ptr addrspace(2) %format) {
          call void (i32, ...) @trace(i32 1, i32 2)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/variadic]: `@trace` is variadic, and SPIR-V has no such functions
          %n = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 2)
          ret void
        }
    "#]]);
}
