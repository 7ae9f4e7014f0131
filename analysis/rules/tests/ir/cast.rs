use expect_test::expect;

use crate::support::check;
use crate::targets::check_shader;

#[test]
fn constant_to_generic_is_refused_and_the_load_can_bypass_it() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        ; = fix: Load through the addrspace(2) pointer
        ; =   - %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; =   - %v = load volatile i32, ptr addrspace(4) %g
        ; =   + %v = load volatile i32, ptr addrspace(2) %c
          %v = load volatile i32, ptr addrspace(4) %g
          ret void
        }
    "#]]);
}

#[test]
fn constant_to_generic_has_no_fix_when_the_pointer_is_written_or_kept() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c, ptr addrspace(1) %out) {
          %written = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
          store i32 1, ptr addrspace(4) %written
          %kept = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
          store ptr addrspace(4) %kept, ptr addrspace(1) %out
          ret void
        }
    "#]]);
}

#[test]
fn constant_to_generic_is_found_in_a_constant_expression() {
    check(expect![[r#"
        @c = addrspace(2) constant i32 1
        define spir_kernel void @k() {
          %v = load volatile i32, ptr addrspace(4) addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))
        ;                                          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `@c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ;                                          = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        ;                                          = fix: Load through the addrspace(2) pointer
        ;                                          =   - %v = load volatile i32, ptr addrspace(4) addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))
        ;                                          =   + %v = load volatile i32, ptr addrspace(2) @c
          ret void
        }
    "#]]);
}

#[test]
fn a_numbered_cast_is_not_deleted_when_that_would_renumber_a_later_value() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          %1 = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
          load volatile i32, ptr addrspace(4) %1
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_that_shares_its_line_is_deleted_without_the_line() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4) ; why
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
        ; = fix: Load through the addrspace(2) pointer
        ; =   - %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4) ; why
        ; =   - %v = load volatile i32, ptr addrspace(4) %g
        ; =   + ; why
        ; =   + %v = load volatile i32, ptr addrspace(2) %c
          %v = load volatile i32, ptr addrspace(4) %g
          ret void
        }
    "#]]);
}

#[test]
fn casts_to_generic_and_back_are_fine() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
          %back = addrspacecast ptr addrspace(4) %g to ptr addrspace(1)
          store i32 1, ptr addrspace(1) %back
          ret void
        }
    "#]]);
}

#[test]
fn a_constant_pointer_converts_to_no_other_space() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          %p = addrspacecast ptr addrspace(2) %c to ptr addrspace(1)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/address-space]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(1) (CrossWorkgroup)
        ; = note: addrspace(2) (UniformConstant) converts to no other storage class
        ; = fix: Access memory through the original pointer
        ; =   - %p = addrspacecast ptr addrspace(2) %c to ptr addrspace(1)
        ; =   - %v = load volatile i32, ptr addrspace(1) %p
        ; =   + %v = load volatile i32, ptr addrspace(2) %c
          %v = load volatile i32, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn an_input_pointer_converts_to_nothing() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(7) %in) {
          %p = addrspacecast ptr addrspace(7) %in to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/address-space]: cannot cast `%in` from addrspace(7) (Input) to addrspace(4) (Generic)
        ; = note: a builtin variable lives in Input storage, which converts to nothing: load from it directly
        ; = fix: Access memory through the original pointer
        ; =   - %p = addrspacecast ptr addrspace(7) %in to ptr addrspace(4)
        ; =   - %v = load volatile i32, ptr addrspace(4) %p
        ; =   + %v = load volatile i32, ptr addrspace(7) %in
          %v = load volatile i32, ptr addrspace(4) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_between_named_spaces_is_silent_when_the_pointer_is_followed() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %local = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[cast/between-named-spaces]: the cast of `%p` from addrspace(1) (CrossWorkgroup) to addrspace(3) (Workgroup) gives an undefined pointer
        ; = note: the backend goes through Generic, but the memory stays where it is: one side of a cast must be addrspace(4)
        ; = fix: Access memory through the original pointer
        ; =   - %local = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
        ; =   - store i32 1, ptr addrspace(3) %local
        ; =   + store i32 1, ptr addrspace(1) %p
          store i32 1, ptr addrspace(3) %local
        ; ------------------------------------ related: it is used here
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_between_named_spaces_is_followed_by_a_callee() {
    check(expect![[r#"
        declare spir_func void @use(ptr addrspace(3))
        @g = addrspace(1) global i32 0
        define spir_kernel void @k() {
          call spir_func void @use(ptr addrspace(3) addrspacecast (ptr addrspace(1) @g to ptr addrspace(3)))
        ;                                           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[cast/between-named-spaces]: the cast of `@g` from addrspace(1) (CrossWorkgroup) to addrspace(3) (Workgroup) gives an undefined pointer
        ;                                           = note: the backend goes through Generic, but the memory stays where it is: one side of a cast must be addrspace(4)
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_between_named_spaces_is_a_warning_when_nothing_follows_the_pointer() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %local = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[cast/between-named-spaces]: the cast of `%p` from addrspace(1) (CrossWorkgroup) to addrspace(3) (Workgroup) gives an undefined pointer
        ; = note: the backend goes through Generic, but the memory stays where it is: one side of a cast must be addrspace(4)
          %back = addrspacecast ptr addrspace(3) %local to ptr addrspace(1)
          store i32 1, ptr addrspace(1) %back
          ret void
        }
    "#]]);
}

#[test]
fn the_usm_spaces_count_as_global() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %device = addrspacecast ptr addrspace(1) %p to ptr addrspace(5)
          store i32 1, ptr addrspace(5) %device
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_cannot_cast_between_storage_classes() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @main() {
          %shared = addrspacecast ptr addrspace(10) @g to ptr addrspace(3)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/in-shader]: a shader cannot cast `@g` from addrspace(10) (Private) to addrspace(3) (Workgroup)
        ; = note: Vulkan has no casts between storage classes
        ; = fix: Access memory through the original pointer
        ; =   - %shared = addrspacecast ptr addrspace(10) @g to ptr addrspace(3)
        ; =   - store i32 1, ptr addrspace(3) %shared
        ; =   + store i32 1, ptr addrspace(10) @g
          store i32 1, ptr addrspace(3) %shared
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_may_cast_to_function_for_a_store() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @main() {
          %p = addrspacecast ptr addrspace(10) @g to ptr
          store i32 1, ptr %p
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_in_a_shader_cannot_be_passed_to_a_function() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        declare void @use(ptr)
        define void @main() {
          %p = addrspacecast ptr addrspace(10) @g to ptr
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/in-shader]: a shader cannot cast `@g` from addrspace(10) (Private) to addrspace(0) (Function)
        ; = note: Vulkan has no such casts, and this one cannot be folded away, because the pointer is passed to `@use`: inline the callee, or copy the value into a local
          call void @use(ptr %p)
        ; ---------------------- related: it escapes here
          call void @use(ptr addrspacecast (ptr addrspace(10) @g to ptr))
        ;                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/in-shader]: a shader cannot cast `@g` from addrspace(10) (Private) to addrspace(0) (Function)
        ;                    = note: Vulkan has no such casts, and this one cannot be folded away, because the pointer is passed to `@use`: inline the callee, or copy the value into a local
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_in_a_shader_cannot_be_kept() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @main() {
          %slot = alloca ptr
          %p = addrspacecast ptr addrspace(10) @g to ptr
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/in-shader]: a shader cannot cast `@g` from addrspace(10) (Private) to addrspace(0) (Function)
        ; = note: Vulkan has no such casts, and this one cannot be folded away, because the pointer is kept or returned
          store ptr %p, ptr %slot
        ; ----------------------- related: it escapes here
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_in_an_initializer_works_only_for_a_byte() {
    check(expect![[r#"
        @byte = addrspace(1) global i8 0
        @word = addrspace(1) global i32 0
        @a = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @byte to ptr addrspace(4))
        @b = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @word to ptr addrspace(4))
        ;                                         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/initializer-pointee]: in an initializer the backend types this cast as a pointer to `i8`, but `@word` is `i32`
        ;                                         = note: the cast is legal, so this is a bug in the backend: store the original pointer, and cast it where it is used
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn a_pointer_of_a_shader_has_no_address() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @main() {
          %address = ptrtoint ptr addrspace(10) @g to i32
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/pointer-integer]: `ptrtoint` has no meaning under logical addressing
        ; = note: a shader's pointer has no address: keep an index instead
          store i32 %address, ptr addrspace(10) @g
          ret void
        }
    "#]]);
}

#[test]
fn a_device_address_needs_a_patched_backend() {
    check_shader(expect![[r#"
        define void @f(i64 %address) {
          %p = inttoptr i64 %address to ptr addrspace(1)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/pointer-integer]: `inttoptr` with addrspace(1) needs PhysicalStorageBuffer64 addressing, which stock LLVM does not emit
        ; = note: use a bound storage buffer, or a backend that is patched for buffer device addresses
          store i32 1, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_pointer_of_a_kernel_has_an_address() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %address = ptrtoint ptr addrspace(1) %p to i64
          store i64 %address, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_punned_load_or_store_of_the_same_size_becomes_a_bitcast() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @main() {
          %v = load float, ptr addrspace(10) @g, align 4
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this loads `float` through `@g`, which points to `i32`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
        ; = fix: Access it as i32, and bitcast the value
        ; =   - %v = load float, ptr addrspace(10) @g, align 4
        ; =   + %bits.0 = load i32, ptr addrspace(10) @g, align 4
        ; =   + %v = bitcast i32 %bits.0 to float
          store float %v, ptr addrspace(10) @g
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this stores `float` through `@g`, which points to `i32`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
        ; = fix: Access it as i32, and bitcast the value
        ; =   - store float %v, ptr addrspace(10) @g
        ; =   + %bits.1 = bitcast float %v to i32
        ; =   + store i32 %bits.1, ptr addrspace(10) @g
          ret void
        }
    "#]]);
}

#[test]
fn an_array_of_vectors_is_not_read_as_one_vector() {
    check_shader(expect![[r#"
        @rows = internal addrspace(10) global [2 x <2 x float>] zeroinitializer
        @flat = internal addrspace(10) global [4 x float] zeroinitializer
        define void @main() {
          %all = load <4 x float>, ptr addrspace(10) @rows
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[cast/punned-access]: this loads `<4 x float>` through `@rows`, which points to `[2 x <2 x float>]`
        ; = note: the backend cannot read an array of vectors as one vector: load each row
        ; = note: nothing uses this value yet, so the backend drops it
          %row = load <2 x float>, ptr addrspace(10) @rows
          %same = load <4 x float>, ptr addrspace(10) @flat
          ret void
        }
    "#]]);
}

#[test]
fn a_punned_access_has_no_fix_for_another_size_an_atomic_or_a_nameless_load() {
    check_shader(expect![[r#"
        @g = addrspace(3) global float poison
        define void @main() {
          store i16 1, ptr addrspace(3) @g
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this stores `i16` through `@g`, which points to `float`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
          %old = atomicrmw add ptr addrspace(3) @g, i32 1 monotonic
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this updates `i32` through `@g`, which points to `float`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
          load volatile i32, ptr addrspace(3) @g
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this loads `i32` through `@g`, which points to `float`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
          ret void
        }
    "#]]);
}

#[test]
fn a_first_member_and_a_vector_are_not_punned() {
    check_shader(expect![[r#"
        @pair = addrspace(10) global { i32, float } zeroinitializer
        @floats = addrspace(10) global [4 x float] zeroinitializer
        define void @main() {
          store i32 1, ptr addrspace(10) @pair
          store <4 x float> zeroinitializer, ptr addrspace(10) @floats
          ret void
        }
    "#]]);
}

#[test]
fn a_constant_expression_is_named_after_the_global_in_it() {
    check(expect![[r#"
        @c = addrspace(2) constant [2 x i32] zeroinitializer
        define spir_kernel void @k() {
          %g = addrspacecast ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @c, i32 1) to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast a pointer into `@c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
          store i32 1, ptr addrspace(4) %g
          ret void
        }
    "#]]);
}

#[test]
fn a_cast_is_not_deleted_where_a_debug_record_may_name_it() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c) {
          %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
          #dbg_value(ptr addrspace(4) %g, !0, !DIExpression(), !0)
          %v = load volatile i32, ptr addrspace(4) %g
          ret void
        }
        !0 = !{}
    "#]]);
}

#[test]
fn the_value_of_a_fix_gets_a_name_that_is_free() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @f(float %bits.0) {
          store float %bits.0, ptr addrspace(10) @g
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this stores `float` through `@g`, which points to `i32`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
        ; = fix: Access it as i32, and bitcast the value
        ; =   - store float %bits.0, ptr addrspace(10) @g
        ; =   + %bits.0.1 = bitcast float %bits.0 to i32
        ; =   + store i32 %bits.0.1, ptr addrspace(10) @g
          ret void
        }
    "#]]);
}

#[test]
fn a_bitcast_needs_equal_widths_and_takes_no_range_along() {
    check_shader(expect![[r#"
        @f = addrspace(10) global float 1.0
        @byte = addrspace(10) global i8 0
        define void @main() {
          %v = load i32, ptr addrspace(10) @f, align 4, !range !0, !noundef !1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this loads `i32` through `@f`, which points to `float`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
        ; = fix: Access it as float, and bitcast the value
        ; =   - %v = load i32, ptr addrspace(10) @f, align 4, !range !0, !noundef !1
        ; =   + %bits.0 = load float, ptr addrspace(10) @f, align 4, !noundef !1
        ; =   + %v = bitcast float %bits.0 to i32
          call void @use(i32 %v)
          store i1 true, ptr addrspace(10) @byte
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/punned-access]: this stores `i1` through `@byte`, which points to `i8`
        ; = note: logical addressing has no pointer casts, and nothing at offset 0 has that type
          ret void
        }
        declare void @use(i32)
        !0 = !{i32 0, i32 100}
        !1 = !{}
    "#]]);
}

#[test]
fn a_cast_that_debug_info_names_is_not_deleted() {
    check(expect![[r#"
        define spir_kernel void @k(ptr addrspace(2) %c, ptr addrspace(1) %out) {
          %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%c` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
        ; = note: only addrspace(0), (1) and (3) convert to Generic: keep the pointer in addrspace(2), or put the data in addrspace(1)
          call void @llvm.dbg.value(metadata ptr addrspace(4) %g, metadata !0, metadata !DIExpression())
          %v = load i32, ptr addrspace(4) %g
          store i32 %v, ptr addrspace(1) %out
          ret void
        }
        !0 = !{}
    "#]]);
}
