use expect_test::expect;

use crate::support::check;
use crate::targets::check_shader;

#[test]
fn an_opencl_instruction_takes_exactly_its_operands() {
    check(expect![[r#"
        declare float @_Z3cosff(float, float)
        define spir_kernel void @k() {
          %v = call float @_Z3cosff(float 1.0, float 2.0)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/arguments]: `cos` takes 1 argument, and this call passes 2
          ret void
        }
    "#]]);
}

#[test]
fn another_builtin_takes_at_least_what_the_backend_reads() {
    check(expect![[r#"
        declare void @_Z7barrierv()
        declare void @_Z7barrierjj(i32, i32)
        define spir_kernel void @k() {
          call void @_Z7barrierv()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/arguments]: `barrier` takes 1 argument, and this call passes 0
          call void @_Z7barrierjj(i32 1, i32 1)
          ret void
        }
    "#]]);
}

#[test]
fn a_missing_dimension_is_guessed_and_its_function_declared() {
    check(expect![[r#"
        declare spir_func i64 @_Z12get_local_idv() ; no dimension
        define spir_kernel void @k() {
          %i = call spir_func i64 @_Z12get_local_idv()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/arguments]: `get_local_id` takes 1 argument, and this call passes 0
        ; = guess: Read dimension 0
        ; =   - %i = call spir_func i64 @_Z12get_local_idv()
        ; =   + declare spir_func i64 @_Z12get_local_idj(i32)
        ; =   + %i = call spir_func i64 @_Z12get_local_idj(i32 0)
          ret void
        }
    "#]]);
}

#[test]
fn a_missing_dimension_reuses_a_declaration() {
    check(expect![[r#"
        declare i64 @_Z12get_local_idv()
        declare i64 @_Z12get_local_idj(i32)
        define spir_kernel void @k() {
          %i = call i64 @_Z12get_local_idv()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/arguments]: `get_local_id` takes 1 argument, and this call passes 0
        ; = guess: Read dimension 0
        ; =   - %i = call i64 @_Z12get_local_idv()
        ; =   + %i = call i64 @_Z12get_local_idj(i32 0)
          ret void
        }
    "#]]);
}

#[test]
fn a_function_with_a_body_is_no_builtin() {
    check(expect![[r#"
        define void @_Z7barrierv() {
          ret void
        }
        define spir_kernel void @k() {
          call void @_Z7barrierv()
          ret void
        }
    "#]]);
}

#[test]
fn the_translator_refuses_a_load_of_another_shape() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        ;---------------------------- related: the builtin variable
        ;---------------------------- related: the builtin variable
        define spir_kernel void @k() {
          %x = load volatile i32, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/load-shape]: this loads `i32` from WorkgroupSize (`<3 x i64>`)
        ; = note: the Khronos translator turns each load into a call, and refuses this
        ; = note: load `i64` or the whole variable, and convert the value
          %p = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 8
          %yz = load volatile <2 x i64>, ptr addrspace(1) %p
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/load-shape]: this loads `<2 x i64>` from offset 8 of WorkgroupSize (`<3 x i64>`)
        ; = note: the Khronos translator turns each load into a call, and refuses this
        ; = note: load `i64` or the whole variable, and convert the value
          ret void
        }
    "#]]);
}

#[test]
fn a_builtin_cannot_be_loaded_as_a_vector_that_does_not_exist() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        define spir_kernel void @k() {
          %v = load volatile <6 x i32>, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/load-shape]: this loads `<6 x i32>` from WorkgroupSize (`<3 x i64>`)
        ; = note: SPIR-V has no vector of 6 components
        ; = note: load `i64` or the whole variable, and convert the value
          ret void
        }
    "#]]);
}

#[test]
fn a_builtin_may_be_loaded_whole_or_by_component() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        define spir_kernel void @k() {
          %all = load volatile <3 x i64>, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
          %p = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 16
          %z = load volatile i64, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_loads_leading_components_but_no_other_shape() {
    check_shader(expect![[r#"
        @__spirv_BuiltInWorkgroupId = external addrspace(7) global <3 x i32>
        ;-------------------------- related: the builtin variable
        define void @main() {
          %xy = load volatile <2 x i32>, ptr addrspace(7) @__spirv_BuiltInWorkgroupId
          %wide = load volatile i64, ptr addrspace(7) @__spirv_BuiltInWorkgroupId
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/load-shape]: this loads `i64` from WorkgroupId (`<3 x i32>`)
        ; = note: load `i32` or the whole variable, and convert the value
          ret void
        }
    "#]]);
}

#[test]
fn an_offset_cannot_be_inside_a_component() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        ;---------------------------- related: the builtin variable
        define spir_kernel void @k() {
          %p = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 12
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/misaligned-offset]: byte offset 12 is inside component 1 of WorkgroupSize (`<3 x i64>`)
        ; = note: the Khronos translator turns each load into a call, and refuses this
        ; = note: its components start at 0, 8, 16
          %v = load volatile i64, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn an_offset_outside_the_components_is_silent() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        ;---------------------------- related: the builtin variable
        define spir_kernel void @k() {
          %p = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 24
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ silent error[builtin/misaligned-offset]: byte offset 24 is outside the components of WorkgroupSize (`<3 x i64>`)
        ; = note: its components start at 0, 8, 16
          %v = load volatile i64, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn the_translator_refuses_an_offset_that_is_not_constant() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        ;---------------------------- related: the builtin variable
        define spir_kernel void @k(i64 %i) {
          %p = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 %i
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/misaligned-offset]: the offset into WorkgroupSize (`<3 x i64>`) is not a constant
        ; = note: the Khronos translator turns each load into a call, and refuses this
          %v = load volatile i64, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn offsets_in_a_kernel_may_add_up_to_a_component() {
    check(expect![[r#"
        @__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
        define spir_kernel void @k() {
          %half = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 4
          %p = getelementptr i8, ptr addrspace(1) %half, i64 4
          %y = load volatile i64, ptr addrspace(1) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_shader_may_index_a_builtin_at_run_time_but_not_inside_a_component() {
    check_shader(expect![[r#"
        @__spirv_BuiltInWorkgroupId = external addrspace(7) global <3 x i32>
        ;-------------------------- related: the builtin variable
        define void @f(i32 %i) {
          %any = getelementptr <3 x i32>, ptr addrspace(7) @__spirv_BuiltInWorkgroupId, i32 0, i32 %i
          %p = getelementptr i8, ptr addrspace(7) @__spirv_BuiltInWorkgroupId, i32 2
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/misaligned-offset]: byte offset 2 is inside component 0 of WorkgroupId (`<3 x i32>`)
        ; = note: its components start at 0, 4, 8
          %v = load volatile i32, ptr addrspace(7) %p
          ret void
        }
    "#]]);
}

#[test]
fn a_builtin_input_is_read_only() {
    check(expect![[r#"
        @__spirv_BuiltInWorkDim = external addrspace(7) global i32
        ;---------------------- related: the builtin variable
        define spir_kernel void @k() {
          store i32 0, ptr addrspace(7) @__spirv_BuiltInWorkDim
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/store]: the builtin WorkDim (`i32`) is read-only
        ; = note: store to a variable of your own
          ret void
        }
    "#]]);
}

#[test]
fn the_translator_refuses_a_store_to_a_builtin_in_global_memory() {
    check(expect![[r#"
        @__spirv_BuiltInWorkDim = external addrspace(1) global i32
        ;---------------------- related: the builtin variable
        define spir_kernel void @k() {
          store i32 0, ptr addrspace(1) @__spirv_BuiltInWorkDim
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/store]: the builtin WorkDim (`i32`) is read-only
        ; = note: the Khronos translator turns each load into a call, and refuses this
        ; = note: store to a variable of your own
          ret void
        }
    "#]]);
}

#[test]
fn a_builtin_output_may_be_written() {
    check_shader(expect![[r#"
        @__spirv_BuiltInFragDepth = external addrspace(8) global float
        define void @main() {
          store float 0.0, ptr addrspace(8) @__spirv_BuiltInFragDepth
          ret void
        }
    "#]]);
}

#[test]
fn a_decorated_builtin_of_a_shader_must_have_its_type() {
    check_shader(expect![[r#"
        @id = external addrspace(7) global <3 x i64>, !spirv.Decorations !{!{i32 11, i32 28}}
        ;                                  ^^^^^^^^^ error[builtin/variable-type]: the builtin GlobalInvocationId (`<3 x i64>`) must be `<3 x i32>`
        define void @main() {
          ret void
        }
    "#]]);
}

#[test]
fn a_builtin_of_a_kernel_should_have_its_type() {
    check(expect![[r#"
        @__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i32>
        ;                                                           ^^^^^^^^^ warning[builtin/variable-type]: the builtin GlobalSize (`<3 x i32>`) must be `<3 x i64>`
        ;                                                           = note: llc and spirv-val accept it, but an OpenCL driver or the Khronos translator reads other bytes
        @__spirv_BuiltInGlobalLinearId = external addrspace(1) constant i32
        ;                                                               ^^^ warning[builtin/variable-type]: the builtin GlobalLinearId (`i32`) must be `i64`
        ;                                                               = note: llc and spirv-val accept it, but an OpenCL driver or the Khronos translator reads other bytes
        @__spirv_BuiltInWorkDim = external addrspace(1) constant i64
        ;                                                        ^^^ warning[builtin/variable-type]: the builtin WorkDim (`i64`) must be `i32`
        ;                                                        = note: llc and spirv-val accept it, but an OpenCL driver or the Khronos translator reads other bytes
        @__spirv_BuiltInSubgroupEqMask = external addrspace(1) constant i64
        ;                                                               ^^^ warning[builtin/variable-type]: the builtin SubgroupEqMask (`i64`) must be `<4 x i32>`
        ;                                                               = note: llc and spirv-val accept it, but an OpenCL driver or the Khronos translator reads other bytes
        define spir_kernel void @k() {
          ret void
        }
    "#]]);
}

#[test]
fn a_vload_is_named_after_its_result() {
    check(expect![[r#"
        declare <4 x float> @_Z6vload4mPU3AS1Kc(i64, ptr addrspace(1))
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %v = call <4 x float> @_Z6vload4mPU3AS1Kc(i64 0, ptr addrspace(1) %p)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/mangled-name]: the name says `vload4(ulong, const __global char*)`, but the result is `<4 x float>`
        ; = note: the name for these types is `_Z6vload4mPU3AS1Kf`
        ; = guess: Call @_Z6vload4mPU3AS1Kf
        ; =   - %v = call <4 x float> @_Z6vload4mPU3AS1Kc(i64 0, ptr addrspace(1) %p)
        ; =   + declare <4 x float> @_Z6vload4mPU3AS1Kf(i64, ptr addrspace(1))
        ; =   + %v = call <4 x float> @_Z6vload4mPU3AS1Kf(i64 0, ptr addrspace(1) %p)
          ret void
        }
    "#]]);
}

#[test]
fn a_vstore_is_named_after_its_data() {
    check(expect![[r#"
        declare void @_Z7vstore4Dv4_fmPU3AS1f(<2 x float>, i64, ptr addrspace(1))
        define spir_kernel void @k(ptr addrspace(1) %p, <2 x float> %v) {
          call void @_Z7vstore4Dv4_fmPU3AS1f(<2 x float> %v, i64 0, ptr addrspace(1) %p)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[builtin/mangled-name]: the name says `vstore4(float4, ulong, __global float*)`, but the data is `<2 x float>`
        ; = note: the name for these types is `_Z7vstore2Dv2_fmPU3AS1f`
        ; = guess: Call @_Z7vstore2Dv2_fmPU3AS1f
        ; =   - call void @_Z7vstore4Dv4_fmPU3AS1f(<2 x float> %v, i64 0, ptr addrspace(1) %p)
        ; =   + declare void @_Z7vstore2Dv2_fmPU3AS1f(<2 x float>, i64, ptr addrspace(1))
        ; =   + call void @_Z7vstore2Dv2_fmPU3AS1f(<2 x float> %v, i64 0, ptr addrspace(1) %p)
          ret void
        }
    "#]]);
}

#[test]
fn a_name_should_have_the_type_of_a_scalar_argument() {
    check(expect![[r#"
        declare double @_Z3cosf(double)
        define spir_kernel void @k() {
          %v = call double @_Z3cosf(double 1.0)
        ;                           ^^^^^^^^^^ warning[builtin/mangled-name]: the name says that `cos` takes `float`, but `1.0` is `double`
        ;                           = note: the backend casts a pointer to what the name says, and a library that is linked by name has another function under it
        ;                           = note: the name for these types is `_Z3cosd`
        ;                           = guess: Call @_Z3cosd
        ;                           =   - %v = call double @_Z3cosf(double 1.0)
        ;                           =   + declare double @_Z3cosd(double)
        ;                           =   + %v = call double @_Z3cosd(double 1.0)
          ret void
        }
    "#]]);
}

#[test]
fn a_name_should_have_the_deduced_pointee() {
    check(expect![[r#"
        declare float @_Z5fractfPi(float, ptr)
        define spir_kernel void @k() {
          %whole = alloca float
          %part = call float @_Z5fractfPi(float 1.5, ptr %whole)
        ;                                            ^^^^^^^^^^ warning[builtin/mangled-name]: the name says that `fract` takes `int*`, but `%whole` is `float*`
        ;                                            = note: the backend casts a pointer to what the name says, and a library that is linked by name has another function under it
        ;                                            = note: the name for these types is `_Z5fractfPf`
        ;                                            = guess: Call @_Z5fractfPf
        ;                                            =   - %part = call float @_Z5fractfPi(float 1.5, ptr %whole)
        ;                                            =   + declare float @_Z5fractfPf(float, ptr)
        ;                                            =   + %part = call float @_Z5fractfPf(float 1.5, ptr %whole)
          ret void
        }
    "#]]);
}

#[test]
fn a_name_should_have_the_address_space_and_an_existing_declaration_is_reused() {
    check(expect![[r#"
        declare float @_Z5fractfPf(float, ptr addrspace(1))
        declare float @_Z5fractfPU3AS1f(float, ptr addrspace(1))
        define spir_kernel void @k(ptr addrspace(1) %whole) {
          %part = call float @_Z5fractfPf(float 1.5, ptr addrspace(1) %whole)
        ;                                            ^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/mangled-name]: the name says that `fract` takes `float*`, but `%whole` is `__global float*`
        ;                                            = note: the backend casts a pointer to what the name says, and a library that is linked by name has another function under it
        ;                                            = note: the name for these types is `_Z5fractfPU3AS1f`
        ;                                            = guess: Call @_Z5fractfPU3AS1f
        ;                                            =   - %part = call float @_Z5fractfPf(float 1.5, ptr addrspace(1) %whole)
        ;                                            =   + %part = call float @_Z5fractfPU3AS1f(float 1.5, ptr addrspace(1) %whole)
          ret void
        }
    "#]]);
}

#[test]
fn a_name_has_no_fix_when_the_right_one_is_declared_with_other_types() {
    check(expect![[r#"
        declare double @_Z3cosf(double)
        declare float @_Z3cosd(float)
        define spir_kernel void @k() {
          %v = call double @_Z3cosf(double 1.0)
        ;                           ^^^^^^^^^^ warning[builtin/mangled-name]: the name says that `cos` takes `float`, but `1.0` is `double`
        ;                           = note: the backend casts a pointer to what the name says, and a library that is linked by name has another function under it
        ;                           = note: the name for these types is `_Z3cosd`
          ret void
        }
    "#]]);
}

#[test]
fn a_name_should_have_the_type_of_the_result() {
    check(expect![[r#"
        declare i64 @_Z26__spirv_ConvertFToU_Rucharf(float)
        define spir_kernel void @k() {
          %v = call i64 @_Z26__spirv_ConvertFToU_Rucharf(float 1.0)
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[builtin/mangled-name]: the name says that `__spirv_ConvertFToU` gives `uchar`, but the call gives `i64`
          ret void
        }
    "#]]);
}

#[test]
fn the_name_of_a_function_that_is_no_builtin_is_not_checked() {
    check(expect![[r#"
        declare double @_Z5Scalef(double)
        define spir_kernel void @k() {
          %v = call double @_Z5Scalef(double 1.0)
          ret void
        }
    "#]]);
}

#[test]
fn a_name_may_point_to_the_first_member_of_the_pointee_or_to_bytes() {
    check(expect![[r#"
        declare float @_Z5fractfPf(float, ptr)
        define spir_kernel void @k() {
          %pair = alloca { float, i32 }
          %a = call float @_Z5fractfPf(float 1.5, ptr %pair)
          %byte = alloca i8
          %b = call float @_Z5fractfPf(float 1.5, ptr %byte)
          ret void
        }
    "#]]);
}

#[test]
fn a_name_with_template_arguments_gets_no_other() {
    check(expect![[r#"
        declare double @_Z11__spirv_FooIfEff(double)
        define spir_kernel void @k() {
          %v = call double @_Z11__spirv_FooIfEff(double 1.0)
        ;                                        ^^^^^^^^^^ warning[builtin/mangled-name]: the name says that `__spirv_Foo` takes `float`, but `1.0` is `double`
        ;                                        = note: the backend casts a pointer to what the name says, and a library that is linked by name has another function under it
          ret void
        }
    "#]]);
}
