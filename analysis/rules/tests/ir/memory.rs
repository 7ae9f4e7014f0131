use expect_test::expect;

use crate::support::check;
use crate::targets::check_shader;

#[test]
fn an_atomic_load_loses_its_ordering() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %integer = load atomic i32, ptr addrspace(1) %p acquire, align 4
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[memory/atomic-ordering]: the backend emits a plain OpLoad for this, which is not atomic and has no `acquire` ordering
        ; = note: call `__spirv_AtomicLoad`, or use an `atomicrmw`
        ; = guess: Use an atomicrmw, which also writes
        ; =   - %integer = load atomic i32, ptr addrspace(1) %p acquire, align 4
        ; =   + %integer = atomicrmw or ptr addrspace(1) %p, i32 0 acquire, align 4
          %float = load atomic float, ptr addrspace(1) %p monotonic, align 4
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[memory/atomic-ordering]: the backend emits a plain OpLoad for this, which is not atomic and has no `monotonic` ordering
        ; = note: call `__spirv_AtomicLoad`, or use an `atomicrmw`
          ret void
        }
    "#]]);
}

#[test]
fn an_atomic_store_loses_its_ordering() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          store atomic i32 1, ptr addrspace(1) %p seq_cst, align 4
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[memory/atomic-ordering]: the backend emits a plain OpStore for this, which is not atomic and has no `seq_cst` ordering
        ; = note: call `__spirv_AtomicStore`, or use an `atomicrmw`
        ; = guess: Use an atomicrmw, which also writes
        ; =   - store atomic i32 1, ptr addrspace(1) %p seq_cst, align 4
        ; =   + %old.0 = atomicrmw xchg ptr addrspace(1) %p, i32 1 seq_cst, align 4
          ret void
        }
    "#]]);
}

#[test]
fn an_unordered_access_has_no_ordering_to_lose() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          store atomic i32 1, ptr addrspace(1) %p unordered, align 4
          ret void
        }
    "#]]);
}

#[test]
fn constant_memory_is_read_only() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          store i32 1, ptr addrspace(2) %c
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/read-only]: this stores through `%c`, but addrspace(2) (UniformConstant) is read-only
          ret void
        }
    "#]]);
}

#[test]
fn inputs_and_push_constants_are_read_only() {
    check_shader(expect![[r#"
        define void @f(ptr addrspace(7) %input, ptr addrspace(13) %pushed) {
          store i32 1, ptr addrspace(7) %input
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/read-only]: this stores through `%input`, but addrspace(7) (Input) is read-only
          store i32 1, ptr addrspace(13) %pushed
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/read-only]: this stores through `%pushed`, but addrspace(13) (PushConstant) is read-only
          ret void
        }
    "#]]);
}

#[test]
fn a_widened_store_overwrites_what_follows() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p, i24 %v) {
        ;                                               ^^^^^^ warning[capability/integer-width]: the backend computes `i24` in 32 bits, so it does not wrap where it should
        ;                                               = note: core SPIR-V has integers of 8, 16, 32 and 64 bits; SPV_ALTERA_arbitrary_precision_integers has the others
          store i24 %v, ptr addrspace(1) %p
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[memory/widened-store]: this store of `i24` writes 4 bytes and not 3, which overwrites what follows
        ; = note: the backend widens the type, since core SPIR-V has only integers of 8, 16, 32 and 64 bits: store it in pieces of those
          ret void
        }
    "#]]);
}

#[test]
fn a_widened_store_is_harmless_in_its_own_variable_or_within_its_bytes() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p, i24 %v, i15 %w) {
        ;                                               ^^^^^^ warning[capability/integer-width]: the backend computes `i24` in 32 bits, so it does not wrap where it should
        ;                                               = note: core SPIR-V has integers of 8, 16, 32 and 64 bits; SPV_ALTERA_arbitrary_precision_integers has the others
        ;                                                       ^^^^^^ warning[capability/integer-width]: the backend computes `i15` in 16 bits, so it does not wrap where it should
        ;                                                       = note: core SPIR-V has integers of 8, 16, 32 and 64 bits; SPV_ALTERA_arbitrary_precision_integers has the others
          %own = alloca i24
          store i24 %v, ptr %own
          store i15 %w, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn an_atomicrmw_stays_volatile_and_has_no_range() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %v = load atomic volatile i32, ptr addrspace(1) %p acquire, align 4, !range !0
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[memory/atomic-ordering]: the backend emits a plain OpLoad for this, which is not atomic and has no `acquire` ordering
        ; = note: call `__spirv_AtomicLoad`, or use an `atomicrmw`
        ; = guess: Use an atomicrmw, which also writes
        ; =   - %v = load atomic volatile i32, ptr addrspace(1) %p acquire, align 4, !range !0
        ; =   + %v = atomicrmw volatile or ptr addrspace(1) %p, i32 0 acquire, align 4
          ret void
        }
        !0 = !{i32 0, i32 100}
    "#]]);
}
