use expect_test::expect;

use crate::support::check;
use crate::targets::{check_shader, check_with_extension};

#[test]
fn bfloat_needs_an_extension_and_is_reported_once() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          store bfloat 1.0, ptr addrspace(1) %p
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/bfloat]: `bfloat` needs the extension SPV_KHR_bfloat16
        ; = fix: Enable SPV_KHR_bfloat16 on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_KHR_bfloat16 %s -o -
          store bfloat 2.0, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn arithmetic_on_bfloat_needs_a_second_extension() {
    let module = expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p, bfloat %x) {
          %sum = fadd bfloat %x, %x
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/bfloat]: arithmetic on `bfloat` needs the extension SPV_INTEL_bfloat16_arithmetic
        ; = fix: Enable SPV_INTEL_bfloat16_arithmetic in spirv-lens.toml
          store bfloat %sum, ptr addrspace(1) %p
          ret void
        }
    "#]];
    check_with_extension("SPV_KHR_bfloat16", module);
}

#[test]
fn a_builtin_of_an_extension_needs_it() {
    check(expect![[r#"
        declare i32 @_Z23intel_sub_group_shuffleij(i32, i32)
        define spir_kernel void @k() {
          %v = call i32 @_Z23intel_sub_group_shuffleij(i32 1, i32 0)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/extension-builtin]: `intel_sub_group_shuffle` needs the extension SPV_INTEL_subgroups
        ; = fix: Enable SPV_INTEL_subgroups on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_subgroups %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_builtin_of_an_enabled_extension_is_fine() {
    let module = expect![[r#"
        declare i32 @_Z23intel_sub_group_shuffleij(i32, i32)
        define spir_kernel void @k() {
          %v = call i32 @_Z23intel_sub_group_shuffleij(i32 1, i32 0)
          ret void
        }
    "#]];
    check_with_extension("SPV_INTEL_subgroups", module);
}

#[test]
fn a_work_group_product_needs_an_extension_and_a_sum_does_not() {
    check(expect![[r#"
        declare i32 @_Z21work_group_reduce_addi(i32)
        declare i32 @_Z21work_group_reduce_muli(i32)
        define spir_kernel void @k() {
          %sum = call i32 @_Z21work_group_reduce_addi(i32 1)
          %product = call i32 @_Z21work_group_reduce_muli(i32 1)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/extension-builtin]: `work_group_reduce_mul` needs the extension SPV_KHR_uniform_group_instructions
        ; = fix: Enable SPV_KHR_uniform_group_instructions on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_KHR_uniform_group_instructions %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_cooperative_matrix_needs_an_extension() {
    check(expect![[r#"
        define void @f(target("spirv.CooperativeMatrixKHR", i32, 3, 12, 12, 0) %m) {
        ;              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/extension-builtin]: a cooperative matrix needs the extension SPV_KHR_cooperative_matrix
        ;              = fix: Enable SPV_KHR_cooperative_matrix on the RUN line
        ;              =   + ; RUN: llc -O0 --spirv-ext=+SPV_KHR_cooperative_matrix %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn each_float_atomic_names_its_extension() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %a = atomicrmw fsub ptr addrspace(1) %p, float 1.0 monotonic
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/float-atomic]: `atomicrmw fsub` on `float` needs the extension SPV_EXT_shader_atomic_float_add
        ; = fix: Enable SPV_EXT_shader_atomic_float_add on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o -
          %b = atomicrmw fmax ptr addrspace(1) %p, float 1.0 monotonic
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/float-atomic]: `atomicrmw fmax` on `float` needs the extension SPV_EXT_shader_atomic_float_min_max
        ; = fix: Enable SPV_EXT_shader_atomic_float_min_max on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_min_max %s -o -
          %c = atomicrmw xchg ptr addrspace(1) %p, float 1.0 monotonic
          ret void
        }
    "#]]);
}

#[test]
fn an_atomic_add_of_halves_needs_a_second_extension() {
    let module = expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %a = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
          %b = atomicrmw fadd ptr addrspace(1) %p, half 1.0 monotonic
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/float-atomic]: `atomicrmw fadd` on `half` needs the extension SPV_EXT_shader_atomic_float16_add
        ; = fix: Enable SPV_EXT_shader_atomic_float16_add in spirv-lens.toml
          ret void
        }
    "#]];
    check_with_extension("SPV_EXT_shader_atomic_float_add", module);
}

#[test]
fn an_atomic_builtin_on_floats_needs_the_extension_and_fmin_does_not() {
    check(expect![[r#"
        declare float @_Z25atomic_fetch_add_explicitPU3AS1VU7_Atomicffi(ptr addrspace(1), float, i32)
        declare float @_Z4fminff(float, float)
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %a = call float @_Z25atomic_fetch_add_explicitPU3AS1VU7_Atomicffi(ptr addrspace(1) %p, float 1.0, i32 0)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/float-atomic]: `atomic_fetch_add` on `float` needs the extension SPV_EXT_shader_atomic_float_add
        ; = fix: Enable SPV_EXT_shader_atomic_float_add on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o -
          %b = call float @_Z4fminff(float 1.0, float 2.0)
          ret void
        }
    "#]]);
}

#[test]
fn an_indirect_call_needs_an_extension() {
    check(expect![[r#"
        define void @f(ptr %callback) {
          call void %callback()
        ; ^^^^^^^^^^^^^^^^^^^^^ error[capability/function-pointer]: the call through `%callback` needs the extension SPV_INTEL_function_pointers
        ; = fix: Enable SPV_INTEL_function_pointers on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_function_pointers %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn an_indirect_call_is_fine_with_the_extension() {
    let module = expect![[r#"
        define void @f(ptr %callback) {
          call void %callback()
          ret void
        }
    "#]];
    check_with_extension("SPV_INTEL_function_pointers", module);
}

#[test]
fn a_shader_has_no_indirect_calls() {
    check_shader(expect![[r#"
        define void @f(ptr %callback) {
          call void %callback()
        ; ^^^^^^^^^^^^^^^^^^^^^ error[capability/function-pointer]: the call through `%callback` needs function pointers, which Vulkan does not have
          ret void
        }
    "#]]);
}

#[test]
fn the_address_of_a_function_cannot_be_kept_except_by_a_builtin() {
    check(expect![[r#"
        declare void @Register(ptr)
        declare void @__enqueue_kernel_basic(ptr)
        define ptr @f(ptr addrspace(1) %out) {
          store ptr @f, ptr addrspace(1) %out
        ;           ^^ error[capability/function-pointer]: the address of `@f` needs the extension SPV_INTEL_function_pointers
        ;           = fix: Enable SPV_INTEL_function_pointers on the RUN line
        ;           =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_function_pointers %s -o -
          call void @Register(ptr @f)
        ;                         ^^ error[capability/function-pointer]: the address of `@f` needs the extension SPV_INTEL_function_pointers
        ;                         = fix: Enable SPV_INTEL_function_pointers on the RUN line
        ;                         =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_function_pointers %s -o -
          call void @__enqueue_kernel_basic(ptr @f)
          ret ptr @f
        ;         ^^ error[capability/function-pointer]: the address of `@f` needs the extension SPV_INTEL_function_pointers
        ;         = fix: Enable SPV_INTEL_function_pointers on the RUN line
        ;         =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_function_pointers %s -o -
        }
    "#]]);
}

#[test]
fn the_first_function_in_an_initializer_is_reported() {
    check(expect![[r#"
        @table = addrspace(1) global [2 x ptr] [ptr @f, ptr @f]
        ;                                           ^^ error[capability/function-pointer]: the address of `@f` needs the extension SPV_INTEL_function_pointers
        ;                                           = fix: Enable SPV_INTEL_function_pointers on the RUN line
        ;                                           =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_function_pointers %s -o -
        define void @f() {
          ret void
        }
    "#]]);
}

#[test]
fn inline_assembly_needs_an_extension() {
    check(expect![[r#"
        define spir_kernel void @k() {
          call void asm sideeffect "nop", ""()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/inline-assembly]: inline assembly needs the extension SPV_INTEL_inline_assembly
        ; = fix: Enable SPV_INTEL_inline_assembly on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_inline_assembly %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_compiler_barrier_can_be_a_fence() {
    check(expect![[r#"
        define spir_kernel void @k() {
          call void asm sideeffect "", "~{memory}"()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/inline-assembly]: inline assembly needs the extension SPV_INTEL_inline_assembly
        ; = note: for a compiler barrier, use a `fence`
        ; = fix: Enable SPV_INTEL_inline_assembly on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_inline_assembly %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn inline_assembly_is_fine_with_the_extension() {
    let module = expect![[r#"
        define spir_kernel void @k() {
          call void asm sideeffect "nop", ""()
          ret void
        }
    "#]];
    check_with_extension("SPV_INTEL_inline_assembly", module);
}

#[test]
fn integers_past_64_bits_need_an_extension_and_are_reported_once() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          store i128 1, ptr addrspace(1) %p
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/integer-width]: `i128` needs the extension SPV_ALTERA_arbitrary_precision_integers
        ; = note: core SPIR-V has integers of 8, 16, 32 and 64 bits
        ; = fix: Enable SPV_ALTERA_arbitrary_precision_integers on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers %s -o -
          store i256 1, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn an_odd_width_does_not_wrap_where_it_should() {
    check(expect![[r#"
        define void @f(i24 %a, i4 %b) {
        ;              ^^^^^^ warning[capability/integer-width]: the backend computes `i24` in 32 bits, so it does not wrap where it should
        ;              = note: core SPIR-V has integers of 8, 16, 32 and 64 bits; SPV_ALTERA_arbitrary_precision_integers has the others
        ;                      ^^^^^ warning[capability/integer-width]: the backend computes `i4` in 8 bits, so it does not wrap where it should
        ;                      = note: core SPIR-V has integers of 8, 16, 32 and 64 bits; SPV_ALTERA_arbitrary_precision_integers has the others
          ret void
        }
    "#]]);
}

#[test]
fn any_width_is_fine_with_the_extension() {
    let module = expect![[r#"
        define void @f(i24 %a, i128 %b) {
          ret void
        }
    "#]];
    check_with_extension("SPV_INTEL_arbitrary_precision_integers", module);
}

#[test]
fn four_bits_have_an_extension_of_their_own() {
    let module = expect![[r#"
        define void @f(i4 %a) {
          ret void
        }
    "#]];
    check_with_extension("SPV_INTEL_int4", module);
}

#[test]
fn a_format_string_outside_constant_memory_needs_an_extension() {
    check(expect![[r#"
        declare i32 @printf(ptr addrspace(1), ...)
        define spir_kernel void @k(ptr addrspace(1) %format) {
          %n = call i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %format)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/printf]: a format string in addrspace(1) (CrossWorkgroup) needs the extension SPV_EXT_relaxed_printf_string_address_space
        ; = note: without it, the string must be in addrspace(2) (UniformConstant)
        ; = fix: Enable SPV_EXT_relaxed_printf_string_address_space on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_kernel_lacks_unknown_storage_classes_and_those_of_shaders() {
    check(expect![[r#"
        define void @f(ptr addrspace(42) %unknown, ptr addrspace(10) %private) {
        ;              ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/storage-class]: the backend has no storage class for addrspace(42)
        ;                                          ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/storage-class]: addrspace(10) (Private) exists only in shaders, and this module is a kernel
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_lacks_the_storage_classes_of_kernels() {
    check_shader(expect![[r#"
        @global = addrspace(1) global i32 0
        ;^^^^^^ error[capability/storage-class]: addrspace(1) becomes CrossWorkgroup, which Vulkan forbids
        ;= note: a buffer device address needs PhysicalStorageBuffer64 addressing, its capability and `Aligned` accesses: stock LLVM emits none of them, and patched builds do
        ;= note: otherwise use a `spirv.VulkanBuffer`, addrspace(10) (Private) or addrspace(3) (Workgroup)
        define void @f(ptr addrspace(4) %generic) {
        ;              ^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/storage-class]: Vulkan has no addrspace(4) (Generic)
          ret void
        }
    "#]]);
}

#[test]
fn an_alloca_of_a_constant_count_can_be_one_array() {
    check(expect![[r#"
        define spir_kernel void @k() {
          %one = alloca i32, i32 1
          store i32 0, ptr %one
          %eight = alloca i32, i32 8, align 4
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-length-array]: an `alloca` of `8` elements needs the extension SPV_INTEL_variable_length_array
        ; = fix: Allocate one [8 x i32]
        ; =   - %eight = alloca i32, i32 8, align 4
        ; =   + %eight = alloca [8 x i32], align 4
        ; = fix: Enable SPV_INTEL_variable_length_array on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_variable_length_array %s -o -
          store i32 0, ptr %eight
          ret void
        }
    "#]]);
}

#[test]
fn an_alloca_of_a_variable_count_and_its_release_need_an_extension() {
    check(expect![[r#"
        define spir_kernel void @k(i32 %n, ptr %stack) {
          %a = alloca i32, i32 %n
        ; ^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-length-array]: an `alloca` of `%n` elements needs the extension SPV_INTEL_variable_length_array
        ; = fix: Enable SPV_INTEL_variable_length_array on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_variable_length_array %s -o -
          store i32 0, ptr %a
          call void @llvm.stackrestore.p0(ptr %stack)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-length-array]: `llvm.stackrestore` needs the extension SPV_INTEL_variable_length_array
        ; = fix: Enable SPV_INTEL_variable_length_array on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_INTEL_variable_length_array %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_cannot_choose_between_pointers() {
    check_shader(expect![[r#"
        @a = addrspace(10) global i32 0
        @b = addrspace(10) global i32 0
        define void @f(i1 %c) {
          %same = select i1 %c, ptr addrspace(10) @a, ptr addrspace(10) @a
          store i32 1, ptr addrspace(10) %same
          %either = select i1 %c, ptr addrspace(10) @a, ptr addrspace(10) @b
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-pointer]: choosing between two pointers is not allowed in addrspace(10) (Private) under logical addressing
        ; = note: choose the index, or the loaded values
          store i32 1, ptr addrspace(10) %either
          ret void
        }
    "#]]);
}

#[test]
fn comparing_workgroup_pointers_needs_variable_pointers() {
    check_shader(expect![[r#"
        define i1 @f(ptr addrspace(3) %a, ptr addrspace(3) %b) {
          %same = icmp eq ptr addrspace(3) %a, %b
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-pointer]: comparing pointers needs the capability VariablePointers, which the backend does not declare
        ; = note: compare their indices
          ret i1 %same
        }
    "#]]);
}

#[test]
fn a_shader_cannot_return_a_pointer() {
    check_shader(expect![[r#"
        define ptr @f(ptr %p) {
          ret ptr %p
        ; ^^^^^^^^^^ error[capability/variable-pointer]: returning a pointer is not allowed in addrspace(0) (Function) under logical addressing
        ; = note: inline the function, or return an index
        }
    "#]]);
}

#[test]
fn a_shader_passes_only_whole_variables() {
    check_shader(expect![[r#"
        define void @use(ptr %p) {
          ret void
        }
        define void @main() {
          %word = alloca i32
          call void @use(ptr %word)
          %pair = alloca [2 x i32]
          %second = getelementptr [2 x i32], ptr %pair, i32 0, i32 1
          call void @use(ptr %second)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-pointer]: passing `%second`, which is only a part of a variable, to `@use` is not allowed in addrspace(0) (Function) under logical addressing
        ; = note: inline the callee, or copy the part into a variable of its own
          ret void
        }
    "#]]);
}

#[test]
fn an_atomic_minimum_of_floats_needs_the_extension_as_a_builtin_too() {
    check(expect![[r#"
        declare float @_Z21__spirv_AtomicFMinEXTPU3AS1fiif(ptr addrspace(1), i32, i32, float)
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %a = call float @_Z21__spirv_AtomicFMinEXTPU3AS1fiif(ptr addrspace(1) %p, i32 1, i32 0, float 1.0)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/float-atomic]: `__spirv_AtomicFMinEXT` on `float` needs the extension SPV_EXT_shader_atomic_float_min_max
        ; = fix: Enable SPV_EXT_shader_atomic_float_min_max on the RUN line
        ; =   + ; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_min_max %s -o -
          ret void
        }
    "#]]);
}

#[test]
fn a_passed_part_is_described_by_its_own_address_space() {
    check_shader(expect![[r#"
        @private = addrspace(10) global i32 0
        @shared = addrspace(3) global [4 x i32] poison
        define void @callee(ptr addrspace(10) %whole, ptr addrspace(3) %part) {
          ret void
        }
        define void @main() {
          %part = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 1
          call void @callee(ptr addrspace(10) @private, ptr addrspace(3) %part)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/variable-pointer]: passing `%part`, which is only a part of a variable, to `@callee` needs the capability VariablePointers, which the backend does not declare
        ; = note: inline the callee, or copy the part into a variable of its own
          ret void
        }
    "#]]);
}
