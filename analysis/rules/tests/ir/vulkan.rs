//! The rules for Vulkan's resources, stages and interface.

use expect_test::expect;

use crate::support::{check, check_configured};
use crate::targets::check_shader;

#[test]
fn a_handle_is_neither_merged_nor_passed() {
    check_shader(expect![[r#"
        @n = private constant [2 x i8] c"n\00"
        define internal void @use(target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %h) {
          call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %h, i32 0, i32 1)
          ret void
        }
        define internal void @f(i1 %c) {
        entry:
          %a = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
          %b = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @n)
          br i1 %c, label %then, label %join
        then:
          br label %join
        join:
          %same = phi target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) [ %a, %entry ], [ %a, %then ]
          %either = phi target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) [ %a, %entry ], [ %b, %then ]
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/handle]: a resource handle cannot be chosen at run time: each access has to name its binding
        ; = note: branch around the accesses, or bind the resources as one array and choose the index that `handlefrombinding` takes
          call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %same, i32 0, i32 1)
          call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %either, i32 0, i32 1)
          call void @use(target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %a)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/handle]: a resource handle cannot be passed to a function: each access has to name its binding
        ; = note: inline the function, or call `handlefrombinding` where the handle is used
          ret void
        }
    "#]]);
}

#[test]
fn a_handle_in_memory_is_blamed_where_it_is_loaded() {
    check_shader(expect![[r#"
        @n = private constant [2 x i8] c"n\00"
        @unread = internal addrspace(10) global target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) poison
        define internal void @f() {
          %a = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
          %alone = alloca target("spirv.Image", i32, 5, 2, 0, 0, 2, 0)
          store target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %a, ptr %alone
          %wrapped = alloca { target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) }
          store target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %a, ptr %wrapped
          %h = load target("spirv.Image", i32, 5, 2, 0, 0, 2, 0), ptr %wrapped
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/handle]: a resource handle cannot be kept in memory: each access has to name its binding
        ; = note: branch around the accesses, or bind the resources as one array and choose the index that `handlefrombinding` takes
          call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %h, i32 0, i32 1)
          store target("spirv.Image", i32, 5, 2, 0, 0, 2, 0) %a, ptr addrspace(10) @unread
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[type/handle]: a resource handle cannot be kept in memory: each access has to name its binding
        ; = note: branch around the accesses, or bind the resources as one array and choose the index that `handlefrombinding` takes
          ret void
        }
    "#]]);
}

#[test]
fn a_stage_is_asked_only_of_what_its_entry_point_calls() {
    check_shader(expect![[r#"
        define internal void @drop() {
          call void @llvm.spv.discard()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/stage]: a vertex shader has no `discard`
          ret void
        }
        define internal void @only_for_pixels() {
          call void @llvm.spv.discard()
          ret void
        }
        define void @vertices() "hlsl.shader"="vertex" {
        ;           --------- related: this entry point gets there: `@vertices` → `@drop`
          call void @drop()
          ret void
        }
        define void @pixels() "hlsl.shader"="pixel" {
          call void @only_for_pixels()
          ret void
        }
    "#]]);
}

#[test]
fn the_first_entry_point_that_lacks_a_builtin_is_blamed_by_its_shortest_way() {
    check_shader(expect![[r#"
        define internal void @drop() {
          call void @llvm.spv.discard()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/stage]: a vertex shader has no `discard`
          ret void
        }
        define internal void @detour() { call void @drop() ret void }
        define void @pixels() "hlsl.shader"="pixel" { call void @drop() ret void }
        define void @vertices() "hlsl.shader"="vertex" { call void @detour() call void @drop() ret void }
        ;           --------- related: this entry point gets there: `@vertices` → `@drop`
        define void @threads() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { call void @drop() ret void }
        define void @more_vertices() "hlsl.shader"="vertex" { call void @drop() ret void }
    "#]]);
}

#[test]
fn a_long_way_from_the_entry_point_shows_its_end() {
    check_shader(expect![[r#"
        define void @vertices() "hlsl.shader"="vertex" { call void @a() ret void }
        ;           --------- related: this entry point gets there: `@vertices` → `@a` → `@b` → `@c` → `@d` → `@e` → `@f`
        ;           --------- related: this entry point gets there: `@vertices` → … → `@b` → `@c` → `@d` → `@e` → `@f` → `@g`
        define internal void @a() { call void @b() ret void }
        define internal void @b() { call void @c() ret void }
        define internal void @c() { call void @d() ret void }
        define internal void @d() { call void @e() ret void }
        define internal void @e() { call void @f() ret void }
        define internal void @f() {
          call void @llvm.spv.discard()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/stage]: a vertex shader has no `discard`
          call void @g()
          ret void
        }
        define internal void @g() {
          call void @llvm.spv.discard()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/stage]: a vertex shader has no `discard`
          ret void
        }
    "#]]);
}

#[test]
fn numthreads_are_three_numbers_of_a_compute_shader() {
    check_shader(expect![[r#"
        define void @short() "hlsl.shader"="compute" "hlsl.numthreads"="4,1" { ret void }
        ;           ^^^^^^ error[call/numthreads]: the `"hlsl.numthreads"` of `@short` are not three numbers above 0
        ;           = note: write the threads in three dimensions, as in `"hlsl.numthreads"="8,8,1"`
        define void @none() "hlsl.shader"="compute" "hlsl.numthreads"="4,0,1" { ret void }
        ;           ^^^^^ error[call/numthreads]: the `"hlsl.numthreads"` of `@none` are not three numbers above 0
        ;           = note: write the threads in three dimensions, as in `"hlsl.numthreads"="8,8,1"`
        define void @spaced() "hlsl.shader"="compute" "hlsl.numthreads"="4, 1, 1" { ret void }
        define void @pixel() "hlsl.shader"="pixel" "hlsl.numthreads"="1,1,1" { ret void }
        ;           ^^^^^^ error[call/numthreads]: `@pixel` is a pixel shader, which has no workgroups
        ;           = note: remove its `"hlsl.numthreads"`
    "#]]);
}

#[test]
fn only_what_is_internal_or_hidden_needs_no_linking() {
    check_shader(expect![[r#"
        @exported = addrspace(10) global i32 0
        ;^^^^^^^^ error[global/linkage]: `@exported` is exported, and Vulkan does not link shaders
        ;= note: make it `internal`
        @hidden = hidden addrspace(10) global i32 0
        declare void @unused()
        declare void @missing()
        define hidden void @helper() { ret void }
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          call void @missing()
        ; ^^^^^^^^^^^^^^^^^^^^ error[global/linkage]: `@missing` has no body and is no builtin, so it is imported, and Vulkan does not link shaders
        ; = note: define it in this module
          call void @missing()
          ret void
        }
    "#]]);
}

#[test]
fn inputs_and_outputs_have_locations_and_fit_their_stage() {
    check_shader(expect![[r#"
        @nowhere = external hidden addrspace(7) global float
        ;^^^^^^^ error[global/stage-variable]: `@nowhere` is an input of a pixel shader, and has no Location
        ;= note: give it one in its `!spirv.Decorations`, as in `!{i32 30, i32 0}`
        @one = external hidden addrspace(7) global float, !spirv.Decorations !{!0}
        ;--- related: it is taken here
        @other = external hidden addrspace(7) global float, !spirv.Decorations !{!0}
        ;^^^^^ error[global/stage-variable]: `@other` has the Location 0, and so has `@one`
        @out = external hidden addrspace(8) global float, !spirv.Decorations !{!0, !{i32 14}}
        ;^^^ error[global/stage-variable]: `@out` is an output of a pixel shader, which cannot be Flat
        ;= note: remove the `!{i32 14}` from its decorations
        @position = external hidden addrspace(7) global <4 x float>, !spirv.Decorations !{!{i32 11, i32 0}}
        ;^^^^^^^^ error[global/stage-variable]: `@position` is an input of a pixel shader, but Position is an output of a vertex shader
        @coordinates = external hidden addrspace(7) global <3 x float>, !spirv.Decorations !{!{i32 11, i32 15}}
        ;^^^^^^^^^^^ error[global/stage-variable]: `@coordinates` is `<3 x float>`, but FragCoord has to be `<4 x float>`
        define void @main() "hlsl.shader"="pixel" {
          %p = load volatile <4 x float>, ptr addrspace(7) @position
        ; ---------------------------------------------------------- related: it is used here
          %c = load volatile <3 x float>, ptr addrspace(7) @coordinates
        ; ------------------------------------------------------------- related: it is used here
          ret void
        }
        !0 = !{i32 30, i32 0}
    "#]]);
}

#[test]
fn atomics_are_relaxed_and_have_a_scope() {
    check_shader(expect![[r#"
        @count = internal addrspace(3) global i32 undef
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          %own = alloca i32
          %a = atomicrmw add ptr addrspace(3) @count, i32 1 syncscope("workgroup") monotonic
          %b = atomicrmw add ptr addrspace(3) @count, i32 1 syncscope("workgroup") acquire
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/semantics]: the backend does not say which memory `acquire` orders, and Vulkan requires that
        ; = note: use `monotonic` if no other access depends on the order
          %c = atomicrmw add ptr %own, i32 1 syncscope("device") monotonic
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/semantics]: Vulkan has no atomics in addrspace(0) (Function)
        ; = note: no other invocation sees that memory: load, compute and store
          fence syncscope("device") seq_cst
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/semantics]: Vulkan has no `seq_cst` ordering
        ; = note: a fence has no weaker ordering: remove it if no access depends on it
          ret void
        }
    "#]]);
}

#[test]
fn a_block_names_the_member_and_both_offsets() {
    check_shader(expect![[r#"
        %Straddles = type <{ i32, i32, i32, <2 x i32> }>
        ;^^^^^^^^^ error[memory/block-layout]: member 3 (`<2 x i32>`) of `%Straddles` is at offset 12, but a vector may not cross a multiple of 16: the next that fits is 16
        ;= note: a storage buffer and push constants have the layout std430; a device with scalarBlockLayout takes it as it is: --validator-flag=--scalar-block-layout
        @n = private constant [2 x i8] c"n\00"
        @push = external hidden addrspace(13) global { i32, i64 }
        ;^^^^ error[memory/block-layout]: member 1 (`i64`) of `{ i32, i64 }` is at offset 4, but has to be aligned to 8: the next that fits is 8
        ;= note: a storage buffer and push constants have the layout std430
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          %a = call target("spirv.VulkanBuffer", %Straddles, 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
        ; ---------------------------------------------------------------------------------------------------------------------------------- related: it is in this buffer
          %pa = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", %Straddles, 12, 1) %a, i32 0)
          store volatile i32 0, ptr addrspace(11) %pa
          %b = call target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @n)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[memory/block-layout]: an array of `<3 x i32>` has the stride 12, but its elements have to be aligned to 16: the next that fits is 16
        ; = note: a storage buffer and push constants have the layout std430; a device with scalarBlockLayout takes it as it is: --validator-flag=--scalar-block-layout
          %pb = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 1) %b, i32 0)
          store volatile i32 0, ptr addrspace(11) %pb
          ret void
        }
    "#]]);
}

#[test]
fn the_scalar_layout_asks_only_for_aligned_scalars() {
    check_configured(
        SCALAR_LAYOUT,
        expect![[r#"
            %Straddles = type <{ i32, i32, i32, <2 x i32> }>
            @n = private constant [2 x i8] c"n\00"
            @push = external hidden addrspace(13) global { i32, i64 }
            ;^^^^ error[memory/block-layout]: member 1 (`i64`) of `{ i32, i64 }` is at offset 4, but has to be aligned to 8: the next that fits is 8
            ;= note: that is so even in the scalar block layout
            define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
              %a = call target("spirv.VulkanBuffer", %Straddles, 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
              %pa = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", %Straddles, 12, 1) %a, i32 0)
              store volatile i32 0, ptr addrspace(11) %pa
              %b = call target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @n)
              %pb = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 1) %b, i32 0)
              store volatile i32 0, ptr addrspace(11) %pb
              ret void
            }
        "#]],
    );
}

const SCALAR_LAYOUT: &str = r#"triple = "spirv1.6-unknown-vulkan1.3-compute"
validator-flags = ["--scalar-block-layout"]"#;

#[test]
fn a_constant_buffer_that_nothing_reads_has_no_layout() {
    check_shader(expect![[r#"
        %Layout = type <{ [4 x float] }>
        @n = private constant [2 x i8] c"n\00"
        @cb = global target("spirv.VulkanBuffer", %Layout, 2, 0) poison
        @weights = external hidden addrspace(12) global [4 x float]
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          %cb = call target("spirv.VulkanBuffer", %Layout, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
          store target("spirv.VulkanBuffer", %Layout, 2, 0) %cb, ptr @cb
          ret void
        }
        !hlsl.cbs = !{!0}
        !0 = !{ptr @cb, ptr addrspace(12) @weights}
    "#]]);
}

#[test]
fn of_two_constant_buffers_the_one_that_is_read_has_a_layout() {
    check_shader(expect![[r#"
        %Idle = type <{ i32, i64 }>
        %Read = type <{ i32, i64 }>
        ;^^^^ error[memory/block-layout]: member 1 (`i64`) of `%Read` is at offset 4, but has to be aligned to 8: the next that fits is 8
        ;= note: a constant buffer has the layout std140
        @n = private constant [2 x i8] c"n\00"
        @idle = global target("spirv.VulkanBuffer", %Idle, 2, 0) poison
        @read = global target("spirv.VulkanBuffer", %Read, 2, 0) poison
        @spare = external hidden addrspace(12) global i32
        @count = external hidden addrspace(12) global i32
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          %a = call target("spirv.VulkanBuffer", %Idle, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
          store target("spirv.VulkanBuffer", %Idle, 2, 0) %a, ptr @idle
          %b = call target("spirv.VulkanBuffer", %Read, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @n)
        ; ---------------------------------------------------------------------------------------------------------------------------- related: it is in this buffer
          store target("spirv.VulkanBuffer", %Read, 2, 0) %b, ptr @read
          %count = load volatile i32, ptr addrspace(12) @count
          ret void
        }
        !hlsl.cbs = !{!0, !1}
        !0 = !{ptr @idle, ptr addrspace(12) @spare}
        !1 = !{ptr @read, ptr addrspace(12) @count}
    "#]]);
}

#[test]
fn many_notes_become_one() {
    check_shader(expect![[r#"
        @g = internal addrspace(10) global [8 x i32] undef
        define void @f() {
          %p1 = getelementptr i8, ptr addrspace(10) @g, i32 4
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ note[access-chain/untyped]: byte offset 4 is `[1]` (`i32`) of `@g` (`[8 x i32]`)
        ; = note: and 3 more like it
        ; = fix: Rewrite as a typed getelementptr, here and in the others
        ; =   - %p1 = getelementptr i8, ptr addrspace(10) @g, i32 4
        ; =   - %p2 = getelementptr i8, ptr addrspace(10) @g, i32 8
        ; =   - %p3 = getelementptr i8, ptr addrspace(10) @g, i32 12
        ; =   - %p4 = getelementptr i8, ptr addrspace(10) @g, i32 16
        ; =   + %p1 = getelementptr [8 x i32], ptr addrspace(10) @g, i32 0, i32 1
        ; =   + %p2 = getelementptr [8 x i32], ptr addrspace(10) @g, i32 0, i32 2
        ; =   + %p3 = getelementptr [8 x i32], ptr addrspace(10) @g, i32 0, i32 3
        ; =   + %p4 = getelementptr [8 x i32], ptr addrspace(10) @g, i32 0, i32 4
          %p2 = getelementptr i8, ptr addrspace(10) @g, i32 8
        ; --------------------------------------------------- related: byte offset 8 is `[2]` (`i32`) of `@g` (`[8 x i32]`)
          %p3 = getelementptr i8, ptr addrspace(10) @g, i32 12
        ; ---------------------------------------------------- related: byte offset 12 is `[3]` (`i32`) of `@g` (`[8 x i32]`)
          %p4 = getelementptr i8, ptr addrspace(10) @g, i32 16
        ; ---------------------------------------------------- related: byte offset 16 is `[4]` (`i32`) of `@g` (`[8 x i32]`)
          ret void
        }
    "#]]);
}

#[test]
fn an_alias_that_cannot_be_replaced_is_fine() {
    check(expect![[r#"
        @g = addrspace(1) global i32 0
        @same = weak_odr alias i32, ptr addrspace(1) @g
        @unused = weak alias i32, ptr addrspace(1) @g
        define void @f() {
          store i32 1, ptr addrspace(1) @same
          ret void
        }
    "#]]);
}
