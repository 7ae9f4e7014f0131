use expect_test::expect;

use crate::support::check;
use crate::targets::check_shader;

#[test]
fn a_byte_offset_cannot_land_inside_a_scalar() {
    check_shader(expect![[r#"
        @pair = addrspace(10) global { i32, float } zeroinitializer
        @word = addrspace(10) global i32 0
        define void @main() {
          %a = getelementptr i8, ptr addrspace(10) @pair, i32 6
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/byte-offset]: byte offset 6 lands inside `.1` (`float`) of `@pair` (`{ i32, float }`)
        ; = note: that starts at offset 4; logical addressing reaches whole members only
          store i8 1, ptr addrspace(10) %a
          %b = getelementptr i8, ptr addrspace(10) @word, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/byte-offset]: byte offset 1 lands inside `@word` (`i32`)
        ; = note: that starts at offset 0; logical addressing reaches whole members only
          store i8 1, ptr addrspace(10) %b
          ret void
        }
    "#]]);
}

#[test]
fn a_byte_offset_cannot_land_in_padding() {
    check_shader(expect![[r#"
        @g = addrspace(10) global { i8, i32 } zeroinitializer
        define void @main() {
          %p = getelementptr i8, ptr addrspace(10) @g, i32 2
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/byte-offset]: byte offset 2 lands in the padding of `@g` (`{ i8, i32 }`)
        ; = note: logical addressing reaches members only
          store i8 1, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_byte_offset_cannot_leave_its_base() {
    check_shader(expect![[r#"
        @g = addrspace(10) global [2 x i32] zeroinitializer
        define void @main() {
          %p = getelementptr i8, ptr addrspace(10) @g, i32 8
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/byte-offset]: byte offset 8 lands outside `@g` (`[2 x i32]`), which has 8 bytes
        ; = note: an access chain cannot leave what its base points to: index from the enclosing array or struct
          store i32 1, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_byte_offset_of_a_member_can_be_typed() {
    check_shader(expect![[r#"
        @g = addrspace(10) global [2 x { i32, float }] zeroinitializer
        define void @main() {
          %p = getelementptr i8, ptr addrspace(10) @g, i32 12
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ note[access-chain/untyped]: byte offset 12 is `[1].1` (`float`) of `@g` (`[2 x { i32, float }]`)
        ; = fix: Rewrite as a typed getelementptr
        ; =   - %p = getelementptr i8, ptr addrspace(10) @g, i32 12
        ; =   + %p = getelementptr [2 x { i32, float }], ptr addrspace(10) @g, i32 0, i32 1, i32 1
          store float 1.0, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_path_has_the_names_from_debug_info() {
    check_shader(expect![[r#"
        %struct.Light = type { float, i32 }
        %struct.Scene = type { i32, [4 x %struct.Light] }
        @scene = addrspace(10) global %struct.Scene zeroinitializer
        define void @main() {
          store i32 1, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @scene, i32 24)
        ;                                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ note[access-chain/untyped]: byte offset 24 is `.lights[2].colour` (`i32`) of `@scene` (`%struct.Scene`)
        ;                                = fix: Rewrite as a typed getelementptr
        ;                                =   - store i32 1, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @scene, i32 24)
        ;                                =   + store i32 1, ptr addrspace(10) getelementptr (%struct.Scene, ptr addrspace(10) @scene, i32 0, i32 1, i32 2, i32 1)
          ret void
        }
        !0 = !DICompositeType(tag: DW_TAG_structure_type, name: "Scene")
        !1 = !DIDerivedType(tag: DW_TAG_member, name: "lights", scope: !0, baseType: null, offset: 32)
        !2 = !DICompositeType(tag: DW_TAG_structure_type, name: "Light")
        !3 = !DIDerivedType(tag: DW_TAG_member, name: "colour", scope: !2, baseType: null, offset: 32)
    "#]]);
}

#[test]
fn a_kernel_may_use_any_byte_offset() {
    check(expect![[r#"
        @g = addrspace(1) global i32 0
        define spir_kernel void @k() {
          %p = getelementptr i8, ptr addrspace(1) @g, i32 1
          store i8 1, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_dynamic_offset_needs_an_array() {
    check_shader(expect![[r#"
        @g = addrspace(10) global { float, [4 x float] } zeroinitializer
        define void @f(i32 %offset) {
          %p = getelementptr i8, ptr addrspace(10) @g, i32 %offset
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/dynamic-offset]: the byte offset `%offset` is not a constant, and no array starts at `@g` (`{ float, [4 x float] }`)
        ; = note: under logical addressing only an array can be indexed at run time: select the array first
          store float 1.0, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_dynamic_offset_is_rounded_down_to_an_element() {
    check_shader(expect![[r#"
        @g = addrspace(10) global [4 x { float, float }] zeroinitializer
        define void @f(i32 %offset) {
          %p = getelementptr i8, ptr addrspace(10) @g, i32 %offset
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[access-chain/dynamic-offset]: the backend divides the byte offset `%offset` by 8, the size of `{ float, float }`, and drops the rest
        ; = note: it is right only while the offset is the start of an element: use a typed `getelementptr`
          store float 1.0, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_dynamic_offset_is_fine_as_a_multiple_of_the_stride_or_among_numbers() {
    check_shader(expect![[r#"
        @pairs = addrspace(10) global [4 x { float, float }] zeroinitializer
        @floats = addrspace(10) global [4 x float] zeroinitializer
        define void @f(i32 %i) {
          %product = mul i32 %i, 16
          %a = getelementptr i8, ptr addrspace(10) @pairs, i32 %product
          %shifted = shl i32 %i, 3
          %b = getelementptr i8, ptr addrspace(10) @pairs, i32 %shifted
          %c = getelementptr i8, ptr addrspace(10) @floats, i32 %i
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_on_the_pointee_itself_is_dropped() {
    check_shader(expect![[r#"
        @g = addrspace(10) global i32 0
        define void @main() {
          %p = getelementptr i32, ptr addrspace(10) @g, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[access-chain/first-index]: the backend drops the first index `1`, so this points into `@g` itself
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = note: index from the enclosing array
          store i32 1, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_over_a_leading_array_can_index_that_array() {
    check_shader(expect![[r#"
        @g = addrspace(10) global { [4 x i32], float } zeroinitializer
        define void @main() {
          %p = getelementptr i32, ptr addrspace(10) @g, i32 2
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `2` steps over whole `i32`s from `@g` (`{ [4 x i32], float }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from { [4 x i32], float }
        ; =   - %p = getelementptr i32, ptr addrspace(10) @g, i32 2
        ; =   + %p = getelementptr { [4 x i32], float }, ptr addrspace(10) @g, i32 0, i32 0, i32 2
          store i32 1, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_cannot_step_to_the_next_element_of_a_buffer() {
    check_shader(expect![[r#"
        define void @f(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer) {
          %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 0)
          %next = getelementptr i32, ptr addrspace(11) %first, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `1` steps over whole `i32`s from `%first` (`i32`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = note: pass the index to `llvm.spv.resource.getpointer`
          store i32 1, ptr addrspace(11) %next
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_may_step_through_the_array_that_its_base_points_to() {
    check_shader(expect![[r#"
        @g = addrspace(10) global [4 x i32] zeroinitializer
        define void @main() {
          %a = getelementptr i32, ptr addrspace(10) @g, i32 2
          %b = getelementptr [0 x i32], ptr addrspace(10) @g, i32 0, i32 2
          ret void
        }
    "#]]);
}

#[test]
fn another_source_type_is_fixed_when_the_pointee_starts_with_it() {
    check_shader(expect![[r#"
        %Body = type { float, float }
        @g = addrspace(10) global [8 x %Body] zeroinitializer
        define void @main() {
          %p = getelementptr %Body, ptr addrspace(10) @g, i32 0, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/source-type]: this indexes `@g` (`[8 x %Body]`) as `%Body`
        ; = note: logical addressing has no pointer casts
        ; = fix: Index from [8 x %Body]
        ; =   - %p = getelementptr %Body, ptr addrspace(10) @g, i32 0, i32 1
        ; =   + %p = getelementptr [8 x %Body], ptr addrspace(10) @g, i32 0, i32 0, i32 1
          store float 1.0, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn an_unrelated_source_type_has_no_fix() {
    check_shader(expect![[r#"
        @g = addrspace(10) global [2 x i32] zeroinitializer
        define void @main() {
          %p = getelementptr { float, float }, ptr addrspace(10) @g, i32 0, i32 1
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/source-type]: this indexes `@g` (`[2 x i32]`) as `{ float, float }`
        ; = note: logical addressing has no pointer casts
          store float 1.0, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn another_source_type_is_fine_for_a_local_when_it_selects_the_same() {
    check_shader(expect![[r#"
        define void @main() {
          %local = alloca [2 x float]
          %p = getelementptr { float, float }, ptr %local, i32 0, i32 1
          store float 1.0, ptr %p
          ret void
        }
    "#]]);
}

#[test]
fn a_copy_takes_the_whole_object() {
    check_shader(expect![[r#"
        @a = addrspace(10) global [4 x i32] zeroinitializer
        @b = addrspace(10) global [4 x i32] zeroinitializer
        define void @main() {
          call void @llvm.memcpy.p10.p10.i32(ptr addrspace(10) @a, ptr addrspace(10) @b, i32 16, i1 false)
          call void @llvm.memcpy.p10.p10.i32(ptr addrspace(10) @a, ptr addrspace(10) @b, i32 8, i1 false)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/partial-copy]: this copies `8` bytes of `[4 x i32]`, which has 16
        ; = note: logical addressing copies whole objects of one type only: copy all of it, or load and store the parts
          ret void
        }
    "#]]);
}

#[test]
fn a_copy_keeps_the_type() {
    check_shader(expect![[r#"
        @a = addrspace(10) global [4 x i32] zeroinitializer
        @b = addrspace(10) global [4 x float] zeroinitializer
        define void @main() {
          call void @llvm.memmove.p10.p10.i32(ptr addrspace(10) @a, ptr addrspace(10) @b, i32 16, i1 false)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/partial-copy]: this copies `[4 x float]` into `[4 x i32]`
        ; = note: logical addressing copies whole objects of one type only: copy all of it, or load and store the parts
          ret void
        }
    "#]]);
}

#[test]
fn a_pointee_with_explicit_padding_is_left_to_the_backend() {
    check_shader(expect![[r#"
        @g = external addrspace(12) global <{ float, target("spirv.Padding", 12), float }>
        define void @main() {
          %p = getelementptr i8, ptr addrspace(12) @g, i32 2
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_over_a_vector_can_index_its_components() {
    check_shader(expect![[r#"
        @g = addrspace(10) global <4 x float> zeroinitializer
        define void @main() {
          %p = getelementptr inbounds nuw float, ptr addrspace(10) @g, i32 2
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `2` steps over whole `float`s from `@g` (`<4 x float>`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from <4 x float>
        ; =   - %p = getelementptr inbounds nuw float, ptr addrspace(10) @g, i32 2
        ; =   + %p = getelementptr inbounds nuw <4 x float>, ptr addrspace(10) @g, i32 0, i32 2
          store float 1.0, ptr addrspace(10) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_fix_keeps_each_constant_index_inside_its_array() {
    check_shader(expect![[r#"
        @g = addrspace(10) global [4 x [4 x float]] zeroinitializer
        define void @f(i32 %i) {
          %flat = getelementptr inbounds float, ptr addrspace(10) @g, i32 9
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `9` steps over whole `float`s from `@g` (`[4 x [4 x float]]`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from [4 x [4 x float]]
        ; =   - %flat = getelementptr inbounds float, ptr addrspace(10) @g, i32 9
        ; =   + %flat = getelementptr inbounds [4 x [4 x float]], ptr addrspace(10) @g, i32 0, i32 2, i32 1
          store float 1.0, ptr addrspace(10) %flat
          %past_row = getelementptr [4 x float], ptr addrspace(10) @g, i32 0, i32 6
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/source-type]: this indexes `@g` (`[4 x [4 x float]]`) as `[4 x float]`
        ; = note: logical addressing has no pointer casts
        ; = fix: Index from [4 x [4 x float]]
        ; =   - %past_row = getelementptr [4 x float], ptr addrspace(10) @g, i32 0, i32 6
        ; =   + %past_row = getelementptr [4 x [4 x float]], ptr addrspace(10) @g, i32 0, i32 1, i32 2
          store float 1.0, ptr addrspace(10) %past_row
          %in_row = getelementptr [4 x float], ptr addrspace(10) @g, i32 0, i32 %i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/source-type]: this indexes `@g` (`[4 x [4 x float]]`) as `[4 x float]`
        ; = note: logical addressing has no pointer casts
        ; = fix: Index from [4 x [4 x float]]
        ; =   - %in_row = getelementptr [4 x float], ptr addrspace(10) @g, i32 0, i32 %i
        ; =   + %in_row = getelementptr [4 x [4 x float]], ptr addrspace(10) @g, i32 0, i32 0, i32 %i
          store float 1.0, ptr addrspace(10) %in_row
          %outside = getelementptr float, ptr addrspace(10) @g, i32 16
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `16` steps over whole `float`s from `@g` (`[4 x [4 x float]]`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = note: index from the enclosing array
          store float 1.0, ptr addrspace(10) %outside
          ret void
        }
    "#]]);
}

#[test]
fn an_unbounded_first_index_is_fixed_only_if_its_array_fills_the_variable() {
    check_shader(expect![[r#"
        @rows = addrspace(10) global [4 x [4 x float]] zeroinitializer
        @wrapped = addrspace(10) global { [4 x float] } zeroinitializer
        define void @f(i32 %i) {
          %a = getelementptr float, ptr addrspace(10) @rows, i32 %i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%i` steps over whole `float`s from `@rows` (`[4 x [4 x float]]`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = guess: Index from [4 x [4 x float]]
        ; =   - %a = getelementptr float, ptr addrspace(10) @rows, i32 %i
        ; =   + %a = getelementptr [4 x [4 x float]], ptr addrspace(10) @rows, i32 0, i32 0, i32 %i
          store float 1.0, ptr addrspace(10) %a
          %b = getelementptr float, ptr addrspace(10) @wrapped, i32 %i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%i` steps over whole `float`s from `@wrapped` (`{ [4 x float] }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from { [4 x float] }
        ; =   - %b = getelementptr float, ptr addrspace(10) @wrapped, i32 %i
        ; =   + %b = getelementptr { [4 x float] }, ptr addrspace(10) @wrapped, i32 0, i32 0, i32 %i
          store float 1.0, ptr addrspace(10) %b
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_that_its_arithmetic_keeps_in_the_array_is_fixed() {
    check_shader(expect![[r#"
        @g = addrspace(10) global { [4 x float], i32 } zeroinitializer
        define void @f(i32 %i, i2 %tiny) {
        ;                      ^^^^^^^^ warning[capability/integer-width]: the backend computes `i2` in 8 bits, so it does not wrap where it should
        ;                      = note: core SPIR-V has integers of 8, 16, 32 and 64 bits; SPV_ALTERA_arbitrary_precision_integers has the others
          %low = and i32 %i, 3
          %masked.i = zext i32 %low to i64
          %masked = getelementptr float, ptr addrspace(10) @g, i64 %masked.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%masked.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from { [4 x float], i32 }
        ; =   - %masked = getelementptr float, ptr addrspace(10) @g, i64 %masked.i
        ; =   + %masked = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i64 %masked.i
          store float 1.0, ptr addrspace(10) %masked
          %rest.i = urem i32 %i, 4
          %rest = getelementptr float, ptr addrspace(10) @g, i32 %rest.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%rest.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from { [4 x float], i32 }
        ; =   - %rest = getelementptr float, ptr addrspace(10) @g, i32 %rest.i
        ; =   + %rest = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i32 %rest.i
          store float 1.0, ptr addrspace(10) %rest
          %clamped.i = call i32 @llvm.umin.i32(i32 %i, i32 3)
          %clamped = getelementptr float, ptr addrspace(10) @g, i32 %clamped.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%clamped.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from { [4 x float], i32 }
        ; =   - %clamped = getelementptr float, ptr addrspace(10) @g, i32 %clamped.i
        ; =   + %clamped = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i32 %clamped.i
          store float 1.0, ptr addrspace(10) %clamped
          %past.i = and i32 %i, 4
          %past = getelementptr float, ptr addrspace(10) @g, i32 %past.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%past.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = guess: Index from { [4 x float], i32 }
        ; =   - %past = getelementptr float, ptr addrspace(10) @g, i32 %past.i
        ; =   + %past = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i32 %past.i
          store float 1.0, ptr addrspace(10) %past
          %negative.i = and i2 %tiny, 3
          %negative = getelementptr float, ptr addrspace(10) @g, i2 %negative.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%negative.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = guess: Index from { [4 x float], i32 }
        ; =   - %negative = getelementptr float, ptr addrspace(10) @g, i2 %negative.i
        ; =   + %negative = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i2 %negative.i
          store float 1.0, ptr addrspace(10) %negative
          ret void
        }
    "#]]);
}

#[test]
fn a_first_index_that_the_workgroup_keeps_in_the_array_is_fixed() {
    check_shader(expect![[r#"
        @g = internal addrspace(10) global { [4 x float], i32 } zeroinitializer
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
          %column.i = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
          %column = getelementptr float, ptr addrspace(10) @g, i32 %column.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%column.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = fix: Index from { [4 x float], i32 }
        ; =   - %column = getelementptr float, ptr addrspace(10) @g, i32 %column.i
        ; =   + %column = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i32 %column.i
          store float 1.0, ptr addrspace(10) %column
          %flat.i = call i32 @llvm.spv.flattened.thread.id.in.group()
          %flat = getelementptr float, ptr addrspace(10) @g, i32 %flat.i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[access-chain/first-index]: the first index `%flat.i` steps over whole `float`s from `@g` (`{ [4 x float], i32 }`)
        ; = note: logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to
        ; = guess: Index from { [4 x float], i32 }
        ; =   - %flat = getelementptr float, ptr addrspace(10) @g, i32 %flat.i
        ; =   + %flat = getelementptr { [4 x float], i32 }, ptr addrspace(10) @g, i32 0, i32 0, i32 %flat.i
          store float 1.0, ptr addrspace(10) %flat
          ret void
        }
    "#]]);
}
