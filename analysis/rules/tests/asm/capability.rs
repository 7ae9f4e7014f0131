use expect_test::expect;

use crate::support::{check, check_configured};

// capability/missing

#[test]
fn an_integer_width_needs_its_capability() {
    check(expect![[r#"
        %u8 = OpTypeInt 8 0
        ;               ^ error[capability/missing]: an integer of 8 bits needs the capability Int8
        ;               = fix: Add OpCapability Int8
        ;               =   + OpCapability Int8
    "#]]);
}

#[test]
fn a_float_width_needs_its_capability() {
    check(expect![[r#"
        %f64 = OpTypeFloat 64
        ;                  ^^ error[capability/missing]: a float of 64 bits needs the capability Float64
        ;                  = fix: Add OpCapability Float64
        ;                  =   + OpCapability Float64
    "#]]);
}

#[test]
fn a_long_vector_needs_its_capability() {
    check(expect![[r#"
        %f32 = OpTypeFloat 32
        %v8 = OpTypeVector %f32 8
        ;                       ^ error[capability/missing]: a vector of 8 components needs the capability Vector16
        ;                       = fix: Add OpCapability Vector16
        ;                       =   + OpCapability Vector16
    "#]]);
}

#[test]
fn an_enumerant_needs_its_capability() {
    check(expect![[r#"
        %f32 = OpTypeFloat 32
        %pointer = OpTypePointer Generic %f32
        ;                        ^^^^^^^ error[capability/missing]: `Generic` needs the capability GenericPointer
        ;                        = fix: Add OpCapability GenericPointer
        ;                        =   + OpCapability GenericPointer
    "#]]);
}

#[test]
fn a_flag_of_a_mask_needs_its_capability() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %p = OpUndef %global_u32
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %u32 %p Volatile|NonPrivatePointer
        ;                   ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/missing]: `Volatile|NonPrivatePointer` needs the capability VulkanMemoryModel
        ;                   = fix: Add OpCapability VulkanMemoryModel
        ;                   =   + OpCapability VulkanMemoryModel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_opcode_inside_a_constant_needs_its_capability() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %p = OpUndef %global_u32
        %r = OpSpecConstantOp %u32 ConvertPtrToU %p
        ;    ^^^^^^^^^^^^^^^^ error[capability/missing]: this `OpSpecConstantOp` needs the capability Kernel
        ;    = fix: Add OpCapability Kernel
        ;    =   + OpCapability Kernel
        ;                          ^^^^^^^^^^^^^ error[capability/missing]: `ConvertPtrToU` needs the capability Addresses or PhysicalStorageBufferAddresses
        ;                          = guess: Add OpCapability Addresses
        ;                          =   + OpCapability Addresses
        ;                          = guess: Add OpCapability PhysicalStorageBufferAddresses
        ;                          =   + OpCapability PhysicalStorageBufferAddresses
    "#]]);
}

#[test]
fn a_float_encoding_needs_its_capability() {
    check(expect![[r#"
        %bf16 = OpTypeFloat 16 BFloat16KHR
        ;                      ^^^^^^^^^^^ error[capability/missing]: `BFloat16KHR` needs the capability BFloat16TypeKHR
        ;                      = fix: Add OpCapability BFloat16TypeKHR
        ;                      =   + OpCapability BFloat16TypeKHR
    "#]]);
}

#[test]
fn an_opcode_needs_its_capability() {
    check(expect![[r#"
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %Matrix = OpTypeMatrix %v2f32 2
        ;         ^^^^^^^^^^^^ error[capability/missing]: this `OpTypeMatrix` needs the capability Matrix
        ;         = fix: Add OpCapability Matrix
        ;         =   + OpCapability Matrix
    "#]]);
}

#[test]
fn an_extended_instruction_needs_its_capability() {
    check(expect![[r#"
        %glsl = OpExtInstImport "GLSL.std.450"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %input_f32 = OpTypePointer Input %f32
        %input = OpUndef %input_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %f32 %glsl InterpolateAtCentroid %input
        ;                         ^^^^^^^^^^^^^^^^^^^^^ error[capability/missing]: `InterpolateAtCentroid` needs the capability InterpolationFunction
        ;                         = fix: Add OpCapability InterpolationFunction
        ;                         =   + OpCapability InterpolationFunction
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_choice_of_capabilities_gives_guesses() {
    check(expect![[r#"
        OpDecorate %id BuiltIn PrimitiveId
        ;                      ^^^^^^^^^^^ error[capability/missing]: `PrimitiveId` needs the capability Geometry, Tessellation, RayTracingNV, RayTracingKHR, MeshShadingNV or MeshShadingEXT
        ;                      = guess: Add OpCapability Geometry
        ;                      =   + OpCapability Geometry
        ;                      = guess: Add OpCapability Tessellation
        ;                      =   + OpCapability Tessellation
        ;                      = guess: Add OpCapability RayTracingNV
        ;                      =   + OpCapability RayTracingNV
        ;                      = guess: Add OpCapability RayTracingKHR
        ;                      =   + OpCapability RayTracingKHR
        %f32 = OpTypeFloat 32
        %input_f32 = OpTypePointer Input %f32
        %id = OpVariable %input_f32 Input
    "#]]);
}

#[test]
fn one_capability_that_meets_two_needs_is_asked_for_once() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %p = OpUndef %global_f32
        %pointer = OpTypePointer Generic %f32
        ;                        ^^^^^^^ error[capability/missing]: `Generic` needs the capability GenericPointer
        ;                        = fix: Add OpCapability GenericPointer
        ;                        =   + OpCapability GenericPointer
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %address = OpConvertPtrToU %u32 %p
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_implied_capability_is_there() {
    check(expect![[r#"
        OpCapability Shader
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %Matrix = OpTypeMatrix %v2f32 2
    "#]]);
}

#[test]
fn an_old_extension_stands_in_for_a_capability() {
    check(expect![[r#"
        OpExtension "SPV_AMD_gpu_shader_int16"
        %u16 = OpTypeInt 16 0
    "#]]);
}

#[test]
fn a_block_may_declare_clip_distances_that_it_does_not_use() {
    check(expect![[r#"
        OpMemberDecorate %Block 0 BuiltIn ClipDistance
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %two = OpConstant %u32 2
        %Array = OpTypeArray %f32 %two
        %Block = OpTypeStruct %Array
    "#]]);
}

#[test]
fn a_misspelled_capability_silences_what_it_may_enable() {
    check(expect![[r#"
        OpCapability Int46
        ;            ^^^^^ warning[syntax/unknown-word]: `Int46` is no Capability that is known here; did you mean `Int64`?
        ;            = guess: Change to Int64
        ;            =   - OpCapability Int46
        ;            =   + OpCapability Int64
        %u64 = OpTypeInt 64 0
    "#]]);
}

#[test]
fn a_module_without_an_entry_point_needs_linkage() {
    check(expect![[r#"
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        ;^^^^^^^^^^^^ error[capability/missing]: a module with no `OpEntryPoint` needs the capability Linkage
        ;= guess: Add OpCapability Linkage
        ;=   + OpCapability Linkage
    "#]]);
}

#[test]
fn selecting_a_workgroup_pointer_needs_variable_pointers() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %flag = OpUndef %bool
        %shared = OpVariable %local_f32 Workgroup
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpSelect %local_f32 %flag %shared %shared
        ;    ^^^^^^^^ error[capability/missing]: this `OpSelect` needs the capability VariablePointers
        ;    = fix: Add OpCapability VariablePointers
        ;    =   + OpCapability VariablePointers
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn comparing_buffer_pointers_needs_variable_pointers() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %pointer = OpTypePointer StorageBuffer %f32
        %buffer = OpVariable %pointer StorageBuffer
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrEqual %bool %buffer %buffer
        ;    ^^^^^^^^^^ error[capability/missing]: this `OpPtrEqual` needs the capability VariablePointersStorageBuffer
        ;    = fix: Add OpCapability VariablePointersStorageBuffer
        ;    =   + OpCapability VariablePointersStorageBuffer
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_kernel_may_select_any_pointer() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpMemoryModel Physical64 OpenCL
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %flag = OpUndef %bool
        %shared = OpVariable %local_f32 Workgroup
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpSelect %local_f32 %flag %shared %shared
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn reading_a_storage_image_needs_the_capability_of_its_shape() {
    check(expect![[r#"
        OpCapability Sampled1D
        OpCapability SampledBuffer
        OpCapability Shader
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %v4f32 = OpTypeVector %f32 4
        %n = OpUndef %u32
        %Line = OpTypeImage %f32 1D 0 0 0 2 Rgba32f
        %Texels = OpTypeImage %f32 Buffer 0 0 0 2 Rgba32f
        %line = OpUndef %Line
        %texels = OpUndef %Texels
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %a = OpImageRead %v4f32 %line %n
        ;    ^^^^^^^^^^^ error[capability/missing]: this `OpImageRead` needs the capability Image1D
        ;    = fix: Add OpCapability Image1D
        ;    =   + OpCapability Image1D
        %b = OpImageRead %v4f32 %texels %n
        ;    ^^^^^^^^^^^ error[capability/missing]: this `OpImageRead` needs the capability ImageBuffer
        ;    = fix: Add OpCapability ImageBuffer
        ;    =   + OpCapability ImageBuffer
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn writing_a_rectangle_or_a_cube_array_needs_its_capability() {
    check(expect![[r#"
        OpCapability SampledRect
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %x = OpUndef %f32
        %Rect = OpTypeImage %f32 Rect 0 0 0 2 Rgba32f
        %Cubes = OpTypeImage %f32 Cube 0 1 0 2 Rgba32f
        %rect = OpUndef %Rect
        %cubes = OpUndef %Cubes
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpImageWrite %rect %n %x
        ;^^^^^^^^^^^ error[capability/missing]: this `OpImageWrite` needs the capability ImageRect
        ;= fix: Add OpCapability ImageRect
        ;=   + OpCapability ImageRect
        OpImageWrite %cubes %n %x
        ;^^^^^^^^^^^ error[capability/missing]: this `OpImageWrite` needs the capability ImageCubeArray
        ;= fix: Add OpCapability ImageCubeArray
        ;=   + OpCapability ImageCubeArray
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_multisampled_storage_array_needs_two_capabilities() {
    check(expect![[r#"
        OpCapability Shader
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %x = OpUndef %f32
        %Image = OpTypeImage %f32 2D 0 1 1 2 Rgba32f
        ;        ^^^^^^^^^^^ error[capability/missing]: this `OpTypeImage` needs the capability StorageImageMultisample
        ;        = fix: Add OpCapability StorageImageMultisample
        ;        =   + OpCapability StorageImageMultisample
        %image = OpUndef %Image
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpImageWrite %image %n %x
        ;^^^^^^^^^^^ error[capability/missing]: this `OpImageWrite` needs the capability ImageMSArray
        ;= fix: Add OpCapability ImageMSArray
        ;=   + OpCapability ImageMSArray
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_multisampled_attachment_is_no_storage_image() {
    check(expect![[r#"
        OpCapability InputAttachment
        %f32 = OpTypeFloat 32
        %Image = OpTypeImage %f32 SubpassData 0 0 1 2 Unknown
    "#]]);
}

#[test]
fn an_image_of_wide_integers_needs_its_capability() {
    check(expect![[r#"
        OpCapability Int64
        %u64 = OpTypeInt 64 0
        %Image = OpTypeImage %u64 2D 0 0 0 1 Unknown
        ;        ^^^^^^^^^^^ error[capability/missing]: this `OpTypeImage` needs the capability Int64ImageEXT
        ;        = fix: Add OpCapability Int64ImageEXT
        ;        =   + OpCapability Int64ImageEXT
    "#]]);
}

#[test]
fn a_wide_atomic_needs_its_capability() {
    check(expect![[r#"
        OpCapability Int64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %u64 = OpTypeInt 64 0
        %zero = OpConstant %u32 0
        %one = OpConstant %u32 1
        %long = OpUndef %u64
        %pointer = OpTypePointer CrossWorkgroup %u64
        %counter = OpUndef %pointer
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpAtomicStore %counter %one %zero %long
        ;^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicStore` needs the capability Int64Atomics
        ;= fix: Add OpCapability Int64Atomics
        ;=   + OpCapability Int64Atomics
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_float_atomic_needs_the_capability_of_its_width() {
    check(expect![[r#"
        OpCapability AtomicFloat64AddEXT
        OpCapability AtomicFloat64MinMaxEXT
        OpExtension "SPV_EXT_shader_atomic_float_add"
        OpExtension "SPV_EXT_shader_atomic_float_min_max"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %zero = OpConstant %u32 0
        %one = OpConstant %u32 1
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %x = OpUndef %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %sum = OpAtomicFAddEXT %f32 %p %one %zero %x
        ;      ^^^^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicFAddEXT` needs the capability AtomicFloat32AddEXT
        ;      = fix: Add OpCapability AtomicFloat32AddEXT
        ;      =   + OpCapability AtomicFloat32AddEXT
        %least = OpAtomicFMinEXT %f32 %p %one %zero %x
        ;        ^^^^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicFMinEXT` needs the capability AtomicFloat32MinMaxEXT
        ;        = fix: Add OpCapability AtomicFloat32MinMaxEXT
        ;        =   + OpCapability AtomicFloat32MinMaxEXT
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn half_and_double_atomics_need_their_capabilities() {
    check(expect![[r#"
        OpCapability Float16
        OpCapability Float64
        OpCapability AtomicFloat32AddEXT
        OpCapability AtomicFloat32MinMaxEXT
        OpExtension "SPV_EXT_shader_atomic_float_add"
        OpExtension "SPV_EXT_shader_atomic_float_min_max"
        %u32 = OpTypeInt 32 0
        %f16 = OpTypeFloat 16
        %f64 = OpTypeFloat 64
        %zero = OpConstant %u32 0
        %global_f16 = OpTypePointer CrossWorkgroup %f16
        %global_f64 = OpTypePointer CrossWorkgroup %f64
        %half = OpUndef %f16
        %double = OpUndef %f64
        %to_half = OpUndef %global_f16
        %to_double = OpUndef %global_f64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %a = OpAtomicFAddEXT %f16 %to_half %zero %zero %half
        ;    ^^^^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicFAddEXT` needs the capability AtomicFloat16AddEXT
        ;    = fix: Add OpCapability AtomicFloat16AddEXT
        ;    =   + OpCapability AtomicFloat16AddEXT
        %b = OpAtomicFAddEXT %f64 %to_double %zero %zero %double
        ;    ^^^^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicFAddEXT` needs the capability AtomicFloat64AddEXT
        ;    = fix: Add OpCapability AtomicFloat64AddEXT
        ;    =   + OpCapability AtomicFloat64AddEXT
        %c = OpAtomicFMaxEXT %f16 %to_half %zero %zero %half
        ;    ^^^^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicFMaxEXT` needs the capability AtomicFloat16MinMaxEXT
        ;    = fix: Add OpCapability AtomicFloat16MinMaxEXT
        ;    =   + OpCapability AtomicFloat16MinMaxEXT
        %d = OpAtomicFMaxEXT %f64 %to_double %zero %zero %double
        ;    ^^^^^^^^^^^^^^^ error[capability/missing]: this `OpAtomicFMaxEXT` needs the capability AtomicFloat64MinMaxEXT
        ;    = fix: Add OpCapability AtomicFloat64MinMaxEXT
        ;    =   + OpCapability AtomicFloat64MinMaxEXT
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn narrow_storage_does_not_allow_arithmetic() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability StorageBuffer16BitAccess
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u16 = OpTypeInt 16 0
        %f16 = OpTypeFloat 16
        %half = OpUndef %f16
        %short = OpUndef %u16
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %a = OpFAdd %f16 %half %half
        ;    ^^^^^^ error[capability/missing]: this `OpFAdd` needs the capability Float16
        ;    = fix: Add OpCapability Float16
        ;    =   + OpCapability Float16
        %b = OpNot %u16 %short
        ;    ^^^^^ error[capability/missing]: this `OpNot` needs the capability Int16
        ;    = fix: Add OpCapability Int16
        ;    =   + OpCapability Int16
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn narrow_storage_does_not_allow_an_extended_instruction() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability UniformAndStorageBuffer8BitAccess
        %glsl = OpExtInstImport "GLSL.std.450"
        %u8 = OpTypeInt 8 0
        %byte = OpUndef %u8
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %u8 %glsl UMax %byte %byte
        ;    ^^^^^^^^^ error[capability/missing]: this `OpExtInst` needs the capability Int8
        ;    = fix: Add OpCapability Int8
        ;    =   + OpCapability Int8
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn narrow_storage_allows_a_conversion() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability StorageBuffer16BitAccess
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f16 = OpTypeFloat 16
        %f32 = OpTypeFloat 32
        %half = OpUndef %f16
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFConvert %f32 %half
        OpReturn
        OpFunctionEnd
    "#]]);
}

// capability/missing-extension

#[test]
fn a_capability_needs_its_extension() {
    check(expect![[r#"
        OpCapability UntypedPointersKHR
        ;            ^^^^^^^^^^^^^^^^^^ error[capability/missing-extension]: `UntypedPointersKHR` needs the extension SPV_KHR_untyped_pointers
        ;            = fix: Add OpExtension "SPV_KHR_untyped_pointers"
        ;            =   + OpExtension "SPV_KHR_untyped_pointers"
    "#]]);
}

#[test]
fn the_version_that_has_an_extension_in_its_core_is_named() {
    check(expect![[r#"
        ; Version: 1.0
        OpCapability StorageBuffer16BitAccess
        ;            ^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/missing-extension]: `StorageBuffer16BitAccess` needs the extension SPV_KHR_16bit_storage, or SPIR-V 1.3
        ;            = fix: Add OpExtension "SPV_KHR_16bit_storage"
        ;            =   + OpExtension "SPV_KHR_16bit_storage"
    "#]]);
}

#[test]
fn that_version_needs_no_extension() {
    check(expect![[r#"
        ; Version: 1.3
        OpCapability StorageBuffer16BitAccess
    "#]]);
}

#[test]
fn of_two_extensions_the_fix_adds_that_of_khronos() {
    check(expect![[r#"
        ; Version: 1.3
        OpCapability PhysicalStorageBufferAddresses
        ;            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/missing-extension]: `PhysicalStorageBufferAddresses` needs the extension SPV_EXT_physical_storage_buffer or SPV_KHR_physical_storage_buffer, or SPIR-V 1.5
        ;            = fix: Add OpExtension "SPV_KHR_physical_storage_buffer"
        ;            =   + OpExtension "SPV_KHR_physical_storage_buffer"
    "#]]);
}

#[test]
fn an_extension_is_asked_for_once() {
    check(expect![[r#"
        ; Version: 1.0
        OpCapability StorageBuffer16BitAccess
        ;            ^^^^^^^^^^^^^^^^^^^^^^^^ error[capability/missing-extension]: `StorageBuffer16BitAccess` needs the extension SPV_KHR_16bit_storage, or SPIR-V 1.3
        ;            = fix: Add OpExtension "SPV_KHR_16bit_storage"
        ;            =   + OpExtension "SPV_KHR_16bit_storage"
        OpCapability StoragePushConstant16
    "#]]);
}

#[test]
fn a_declared_extension_is_quiet() {
    check(expect![[r#"
        ; Version: 1.0
        OpCapability StorageBuffer16BitAccess
        OpExtension "SPV_KHR_16bit_storage"
    "#]]);
}

// capability/version

#[test]
fn an_opcode_needs_its_version() {
    check(expect![[r#"
        ; Version: 1.3
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrEqual %bool %p %p
        ;    ^^^^^^^^^^ error[capability/version]: this `OpPtrEqual` needs SPIR-V 1.4, and this module is 1.3
        ;    = note: the version follows from --target-env, the RUN line or the `; Version:` header
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_decoration_was_removed() {
    check(expect![[r#"
        ; Version: 1.4
        OpCapability Shader
        OpDecorate %Pair BufferBlock
        ;                ^^^^^^^^^^^ error[capability/version]: `BufferBlock` was removed after SPIR-V 1.3, and this module is 1.4
        ;                = note: the version follows from --target-env, the RUN line or the `; Version:` header
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
    "#]]);
}

#[test]
fn only_the_capability_of_a_new_opcode_is_blamed() {
    check(expect![[r#"
        ; Version: 1.0
        OpCapability GroupNonUniform
        ;            ^^^^^^^^^^^^^^^ error[capability/version]: `GroupNonUniform` needs SPIR-V 1.3, and this module is 1.0
        ;            = note: the version follows from --target-env, the RUN line or the `; Version:` header
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %u32 = OpTypeInt 32 0
        %two = OpConstant %u32 2
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpGroupNonUniformElect %bool %two
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_first_version_with_an_opcode_is_quiet() {
    check(expect![[r#"
        ; Version: 1.4
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrEqual %bool %p %p
        OpReturn
        OpFunctionEnd
    "#]]);
}

// capability/unused

#[test]
fn a_capability_that_nothing_needs_is_noted() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Float64
        ;^^^^^^^^^^^^^^^^^^^ note[capability/unused]: nothing needs the capability Float64
        ;= guess: Remove it
        ;=   - OpCapability Float64
    "#]]);
}

#[test]
fn removing_a_capability_keeps_its_comment() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Float64 ; for later
        ;^^^^^^^^^^^^^^^^^^^ note[capability/unused]: nothing needs the capability Float64
        ;= guess: Remove it
        ;=   - OpCapability Float64 ; for later
        ;=   + ; for later
    "#]]);
}

#[test]
fn linkage_is_unused_beside_an_entry_point() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Linkage
        ;^^^^^^^^^^^^^^^^^^^ note[capability/unused]: nothing needs the capability Linkage
        ;= guess: Remove it
        ;=   - OpCapability Linkage
        OpEntryPoint Kernel %main "main"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_capability_of_a_known_family_is_noted() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GroupNonUniform
        ;^^^^^^^^^^^^^^^^^^^^^^^^^^^ note[capability/unused]: nothing needs the capability GroupNonUniform
        ;= guess: Remove it
        ;=   - OpCapability GroupNonUniform
    "#]]);
}

#[test]
fn a_capability_that_brings_another_stays() {
    check(expect![[r#"
        OpCapability GenericPointer
    "#]]);
}

#[test]
fn it_goes_when_the_other_is_declared_too() {
    check(expect![[r#"
        OpCapability Addresses
        OpCapability GenericPointer
        ;^^^^^^^^^^^^^^^^^^^^^^^^^^ note[capability/unused]: nothing needs the capability GenericPointer
        ;= guess: Remove it
        ;=   - OpCapability GenericPointer
    "#]]);
}

#[test]
fn a_capability_with_uses_that_are_not_known_stays() {
    check(expect![[r#"
        OpCapability Geometry
    "#]]);
}

// capability/device

#[test]
fn the_device_lacks_a_capability_that_is_needed() {
    let configuration = "capabilities = ['Int64']";
    check_configured(
        configuration,
        expect![[r#"
        OpCapability Float64
        ;^^^^^^^^^^^^^^^^^^^ error[capability/device]: the device does not have the capability Float64
        ;= note: `capabilities` in spirv-lens.toml lists what the device has
        %f64 = OpTypeFloat 64
        ;                  -- related: this needs it
    "#]],
    );
}

#[test]
fn the_device_lacks_a_capability_that_is_only_declared() {
    let configuration = "capabilities = ['Shader']";
    check_configured(
        configuration,
        expect![[r#"
        OpCapability Geometry
        ;^^^^^^^^^^^^^^^^^^^^ error[capability/device]: the device does not have the capability Geometry
        ;= note: `capabilities` in spirv-lens.toml lists what the device has
    "#]],
    );
}

#[test]
fn the_device_has_what_its_capabilities_imply() {
    let configuration = "capabilities = ['Geometry']";
    check_configured(
        configuration,
        expect![[r#"
        OpCapability Shader
    "#]],
    );
}
