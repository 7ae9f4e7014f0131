use expect_test::expect;

use crate::support::check;
use crate::targets::check_shader;

#[test]
fn an_aggregate_cannot_hold_an_address_at_any_depth() {
    check(expect![[r#"
        @g = addrspace(1) global i8 0
        @alone = addrspace(1) global ptr addrspace(1) @g
        @table = addrspace(1) global { i32, [1 x ptr addrspace(1)] } { i32 0, [1 x ptr addrspace(1)] [ptr addrspace(1) @g] }
        ;                                                                                                              ^^ error[global/address-in-aggregate]: the backend cannot put the address of `@g` in an array or a struct
        ;                                                                                                              = note: the IR is valid, so this is a bug in the backend: it builds an `OpConstantComposite` of specialization constants. Fill the table at run time
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn initializers_cannot_form_a_cycle() {
    check(expect![[r#"
        @a = addrspace(1) global ptr addrspace(1) @b
        @b = addrspace(1) global ptr addrspace(1) @a
        ;                                         ^^ error[global/circular-initializer]: the initializer of `@b` leads back to itself (`@a` → `@b` → `@a`)
        ;                                         = note: SPIR-V defines a constant before its use, and the backend crashes on the cycle: link them at run time
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn a_store_to_a_global_without_an_address_space_is_lost() {
    check(expect![[r#"
        @count = global i32 0
        ;^^^^^ silent error[global/default-address-space]: `@count` has no address space, so each function gets a local variable for it, and what is stored in it is lost
        ;= note: put it in addrspace(1) (CrossWorkgroup)
        define spir_kernel void @k() {
          store i32 1, ptr @count
        ; ----------------------- related: this store changes only the function's own copy
          store i32 2, ptr @count
          ret void
        }
    "#]]);
}

#[test]
fn an_external_global_without_an_address_space_is_never_read() {
    check_shader(expect![[r#"
        @count = external global i32
        ;^^^^^ silent error[global/default-address-space]: `@count` has no address space, so each function gets a local variable for it, and what another module defines is never read
        ;= note: put it in addrspace(10) (Private)
        define void @main() {
          %v = load volatile i32, ptr @count
        ; ---------------------------------- related: this reads an uninitialised copy
          ret void
        }
    "#]]);
}

#[test]
fn a_copy_is_as_good_as_a_global_that_is_only_read() {
    check(expect![[r#"
        @count = global i32 0
        @__spirv_BuiltInWorkDim = external global i32
        define spir_kernel void @k() {
          %a = load volatile i32, ptr @count
          %b = load volatile i32, ptr @__spirv_BuiltInWorkDim
          ret void
        }
    "#]]);
}

#[test]
fn the_handle_of_a_resource_needs_no_address_space() {
    check_shader(expect![[r#"
        @handle = internal global target("spirv.Sampler") poison
        define void @f(target("spirv.Sampler") %sampler) {
          store target("spirv.Sampler") %sampler, ptr @handle
          ret void
        }
    "#]]);
}

#[test]
fn a_global_cannot_be_generic() {
    check(expect![[r#"
        @g = addrspace(4) global i32 0
        ;^ error[global/generic]: `@g` cannot live in addrspace(4) (Generic)
        ;= note: Generic describes pointers and not memory: put it in addrspace(1), and cast its address
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn the_used_list_can_become_the_one_that_is_skipped() {
    check(expect![[r#"
        @g = addrspace(1) global i8 0
        @llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @g]
        ;^^^^^^^^^ error[global/used-list]: SPIR-V has no way to keep the symbols in `@llvm.used` alive
        ;= note: LLVM 20 to 22 compile the list as an ordinary variable, which fails or is invalid
        ;= guess: Use @llvm.compiler.used, which LLVM 22 skips
        ;=   - @llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @g]
        ;=   + @llvm.compiler.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @g]
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn the_used_list_has_no_fix_beside_the_one_that_is_skipped() {
    check(expect![[r#"
        @g = addrspace(1) global i8 0
        @llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @g]
        ;^^^^^^^^^ error[global/used-list]: SPIR-V has no way to keep the symbols in `@llvm.used` alive
        ;= note: LLVM 20 to 22 compile the list as an ordinary variable, which fails or is invalid
        @llvm.compiler.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @g]
        ;^^^^^^^^^^^^^^^^^^ warning[global/used-list]: SPIR-V has no way to keep the symbols in `@llvm.compiler.used` alive
        ;= note: a linker or a driver may drop them, unless they are exported
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn an_illegal_cast_in_the_used_list_takes_the_error() {
    check(expect![[r#"
        @c = addrspace(2) constant i8 0
        @llvm.used = appending global [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))]
        ;^^^^^^^^^ warning[global/used-list]: SPIR-V has no way to keep the symbols in `@llvm.used` alive
        ;= note: LLVM 20 to 22 compile the list as an ordinary variable, which fails or is invalid
        ;= guess: Use @llvm.compiler.used, which LLVM 22 skips
        ;=   - @llvm.used = appending global [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))]
        ;=   + @llvm.compiler.used = appending global [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))]
        ;                                                                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `@c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ;                                                                      = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn an_illegal_cast_in_a_skipped_list_is_a_warning() {
    check(expect![[r#"
        @c = addrspace(2) constant i8 0
        @llvm.global.annotations = appending global [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))]
        ;                                                                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[cast/constant-to-generic]: cannot cast `@c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ;                                                                                    = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn nothing_calls_the_constructors() {
    check(expect![[r#"
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
        ;^^^^^^^^^^^^^^^^^ error[global/used-list]: nothing in SPIR-V calls the functions in `@llvm.global_ctors`
        ;= note: LLVM 20 to 22 compile the list as an ordinary variable, which fails or is invalid
        define void @f() {
          ret void
        }
    "#]]);
}

#[test]
fn an_empty_list_is_fine() {
    check(expect![[r#"
        @llvm.used = appending global [0 x ptr] zeroinitializer
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}
