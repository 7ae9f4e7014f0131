use expect_test::expect;

use crate::support::check;

// cast/conversion

#[test]
fn a_float_conversion_takes_floats() {
    check(expect![[r#"
        OpCapability Float64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f64 = OpTypeFloat 64
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFConvert %f64 %n
        ;                    ^^ error[cast/conversion]: `OpFConvert` converts floats, but `%n` is `%u32`
        ;                    = guess: Change to OpConvertUToF
        ;                    =   - %r = OpFConvert %f64 %n
        ;                    =   + %r = OpConvertUToF %f64 %n
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_signed_source_suggests_the_signed_conversion() {
    check(expect![[r#"
        OpCapability Float64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %i32 = OpTypeInt 32 1
        %f64 = OpTypeFloat 64
        %signed = OpUndef %i32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFConvert %f64 %signed
        ;                    ^^^^^^^ error[cast/conversion]: `OpFConvert` converts floats, but `%signed` is `%i32`
        ;                    = guess: Change to OpConvertSToF
        ;                    =   - %r = OpFConvert %f64 %signed
        ;                    =   + %r = OpConvertSToF %f64 %signed
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_conversion_to_an_integer_gives_integers() {
    check(expect![[r#"
        OpCapability Float64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %f64 = OpTypeFloat 64
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertFToS %f64 %x
        ;                  ^^^^ error[cast/conversion]: `OpConvertFToS` gives integers, but the result type is `%f64`
        ;                  = guess: Change to OpFConvert
        ;                  =   - %r = OpConvertFToS %f64 %x
        ;                  =   + %r = OpFConvert %f64 %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_signed_result_suggests_the_signed_conversion() {
    check(expect![[r#"
        OpCapability Int64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %i64 = OpTypeInt 64 1
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpSConvert %i64 %x
        ;                    ^^ error[cast/conversion]: `OpSConvert` converts integers, but `%x` is `%f32`
        ;                    = guess: Change to OpConvertFToS
        ;                    =   - %r = OpSConvert %i64 %x
        ;                    =   + %r = OpConvertFToS %i64 %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn each_pair_of_integer_types_has_a_suggestion() {
    check(expect![[r#"
        OpCapability Int64
        %u32 = OpTypeInt 32 0
        %i32 = OpTypeInt 32 1
        %u64 = OpTypeInt 64 0
        %n = OpUndef %u32
        %signed = OpUndef %i32
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %a = OpConvertFToS %u64 %n
        ;                       ^^ error[cast/conversion]: `OpConvertFToS` converts floats, but `%n` is `%u32`
        ;                       = guess: Change to OpUConvert
        ;                       =   - %a = OpConvertFToS %u64 %n
        ;                       =   + %a = OpUConvert %u64 %n
        %b = OpConvertFToS %u64 %signed
        ;                       ^^^^^^^ error[cast/conversion]: `OpConvertFToS` converts floats, but `%signed` is `%i32`
        ;                       = guess: Change to OpSConvert
        ;                       =   - %b = OpConvertFToS %u64 %signed
        ;                       =   + %b = OpSConvert %u64 %signed
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_unsigned_result_suggests_the_unsigned_conversion() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertUToF %u32 %x
        ;                       ^^ error[cast/conversion]: `OpConvertUToF` converts integers, but `%x` is `%f32`
        ;                       = guess: Change to OpConvertFToU
        ;                       =   - %r = OpConvertUToF %u32 %x
        ;                       =   + %r = OpConvertFToU %u32 %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn no_conversion_is_suggested_for_a_boolean() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %flag = OpUndef %bool
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertUToF %f32 %flag
        ;                       ^^^^^ error[cast/conversion]: `OpConvertUToF` converts integers, but `%flag` is `%bool`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn no_opcode_is_suggested_inside_a_constant() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Float64
        %u32 = OpTypeInt 32 0
        %f64 = OpTypeFloat 64
        %one = OpConstant %u32 1
        %r = OpSpecConstantOp %f64 FConvert %one
        ;                                   ^^^^ error[cast/conversion]: `OpFConvert` converts floats, but `%one` is `%u32`
    "#]]);
}

#[test]
fn a_conversion_keeps_the_number_of_components() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %xy = OpUndef %v2f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertFToU %u32 %xy
        ;                       ^^^ error[cast/conversion]: a conversion keeps the number of components, but `%xy` is `%v2f32` (`<2 x f32>`) and the result `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_conversion_within_a_kind_changes_the_width() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %i32 = OpTypeInt 32 1
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpSConvert %i32 %n
        ;                    ^^ error[cast/conversion]: `OpSConvert` changes the width, but `%n` is `%u32`, which is as wide as the result
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_unsigned_conversion_gives_an_unsigned_type() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %i32 = OpTypeInt 32 1
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertFToU %i32 %x
        ;                  ^^^^ error[cast/conversion]: `OpConvertFToU` gives unsigned integers, but the result type is `%i32`
        ;                  = guess: Change to OpConvertFToS
        ;                  =   - %r = OpConvertFToU %i32 %x
        ;                  =   + %r = OpConvertFToS %i32 %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn sound_conversions_are_quiet() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Int64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %u64 = OpTypeInt 64 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %wide = OpUConvert %u64 %n
        %float = OpConvertUToF %f32 %n
        %clamped = OpSatConvertSToU %u32 %n
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn two_encodings_of_one_width_convert() {
    check(expect![[r#"
        OpCapability Float16
        OpCapability BFloat16TypeKHR
        OpExtension "SPV_KHR_bfloat16"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f16 = OpTypeFloat 16
        %bf16 = OpTypeFloat 16 BFloat16KHR
        %half = OpUndef %f16
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFConvert %bf16 %half
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_cooperative_matrix_is_left_to_the_validator() {
    check(expect![[r#"
        OpCapability CooperativeMatrixKHR
        OpExtension "SPV_KHR_cooperative_matrix"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %zero = OpConstant %u32 0
        %two = OpConstant %u32 2
        %Matrix = OpTypeCooperativeMatrixKHR %f32 %two %two %two %zero
        %matrix = OpUndef %Matrix
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFConvert %f32 %matrix
        OpReturn
        OpFunctionEnd
    "#]]);
}

// cast/address-space and cast/constant-to-generic

#[test]
fn a_pointer_cast_takes_a_pointer() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %generic_f32 = OpTypePointer Generic %f32
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrCastToGeneric %generic_f32 %n
        ;                                    ^^ error[cast/address-space]: `OpPtrCastToGeneric` takes a pointer, but `%n` is `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_pointer_cast_gives_a_pointer() {
    check(expect![[r#"
        OpCapability Kernel
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrCastToGeneric %u32 %p
        ;                       ^^^^ error[cast/address-space]: `OpPtrCastToGeneric` gives a pointer, but the result type is `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_constant_pointer_does_not_become_generic() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %constant_f32 = OpTypePointer UniformConstant %f32
        %generic_f32 = OpTypePointer Generic %f32
        %constant = OpUndef %constant_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrCastToGeneric %generic_f32 %constant
        ;                                    ^^^^^^^^^ error[cast/constant-to-generic]: cannot cast `%constant` from UniformConstant to Generic
        ;                                    = note: only Workgroup, CrossWorkgroup and Function pointers convert to and from Generic
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_input_pointer_does_not_become_generic() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %input_f32 = OpTypePointer Input %f32
        %generic_f32 = OpTypePointer Generic %f32
        %input = OpUndef %input_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrCastToGeneric %generic_f32 %input
        ;                                    ^^^^^^ error[cast/address-space]: cannot cast `%input` from Input to Generic
        ;                                    = note: only Workgroup, CrossWorkgroup and Function pointers convert to and from Generic
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_cast_to_generic_gives_a_generic_pointer() {
    check(expect![[r#"
        OpCapability Kernel
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %local_f32 = OpTypePointer Workgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrCastToGeneric %local_f32 %p
        ;                       ^^^^^^^^^^ error[cast/address-space]: `OpPtrCastToGeneric` gives a Generic pointer, but the result type is `%local_f32` (`ptr<Workgroup, f32>`)
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_cast_from_generic_takes_a_generic_pointer() {
    check(expect![[r#"
        OpCapability Kernel
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %local_f32 = OpTypePointer Workgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpGenericCastToPtr %local_f32 %p
        ;                                  ^^ error[cast/address-space]: `OpGenericCastToPtr` takes a Generic pointer, but `%p` is `%global_f32` (`ptr<CrossWorkgroup, f32>`)
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_generic_pointer_does_not_become_constant() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %constant_f32 = OpTypePointer UniformConstant %f32
        %generic_f32 = OpTypePointer Generic %f32
        %generic = OpUndef %generic_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpGenericCastToPtr %constant_f32 %generic
        ;                       ^^^^^^^^^^^^^ error[cast/address-space]: cannot cast `%generic` from Generic to UniformConstant
        ;                       = note: only Workgroup, CrossWorkgroup and Function pointers convert to and from Generic
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_explicit_cast_names_the_class_of_its_result() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %generic_f32 = OpTypePointer Generic %f32
        %generic = OpUndef %generic_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpGenericCastToPtrExplicit %global_f32 %generic Workgroup
        ;                               ^^^^^^^^^^^ error[cast/address-space]: the result type points into CrossWorkgroup, but the cast is to Workgroup
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_pointer_cast_keeps_the_pointee() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %generic_u32 = OpTypePointer Generic %u32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrCastToGeneric %generic_u32 %p
        ;                       ^^^^^^^^^^^^ error[cast/address-space]: a cast between storage classes keeps the pointee, but `%p` points to `%f32` and the result to `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_cast_to_generic_and_back_is_quiet() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability GenericPointer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %generic_f32 = OpTypePointer Generic %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %any = OpPtrCastToGeneric %generic_f32 %p
        %back = OpGenericCastToPtrExplicit %global_f32 %any CrossWorkgroup
        OpReturn
        OpFunctionEnd
    "#]]);
}

// cast/bitcast

#[test]
fn a_struct_has_no_bits_to_cast() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %v2u32 = OpTypeVector %u32 2
        %Pair = OpTypeStruct %u32 %f32
        %pair = OpUndef %Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpBitcast %v2u32 %pair
        ;                     ^^^^^ error[cast/bitcast]: `%pair` is `%Pair` (`{ u32, f32 }`), and `OpBitcast` cannot make it `%v2u32` (`<2 x u32>`): it takes and gives only numbers, vectors of them, and pointers
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_bitcast_keeps_the_number_of_bits() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %xy = OpUndef %v2f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpBitcast %u32 %xy
        ;                   ^^^ error[cast/bitcast]: `%xy` is `%v2f32` (`<2 x f32>`), and `OpBitcast` cannot make it `%u32`: one has 64 bits and the other 32
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_pointer_does_not_become_a_float() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpBitcast %f32 %p
        ;                   ^^ error[cast/bitcast]: `%p` is `%global_f32` (`ptr<CrossWorkgroup, f32>`), and `OpBitcast` cannot make it `%f32`: a pointer converts only to a pointer or an integer
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_logical_pointer_cannot_be_bitcast() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpBitcast %global_u32 %p
        ;                          ^^ error[cast/bitcast]: `%p` is `%global_f32` (`ptr<CrossWorkgroup, f32>`), and `OpBitcast` cannot make it `%global_u32` (`ptr<CrossWorkgroup, u32>`): a CrossWorkgroup pointer cannot be cast under logical addressing
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_logical_pointer_may_become_untyped() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability Linkage
        OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers"
        OpMemoryModel Logical GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpBitcast %untyped %p
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn sound_bitcasts_are_quiet() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Int64
        OpMemoryModel Physical64 OpenCL
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %u64 = OpTypeInt 64 0
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %xy = OpUndef %v2f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %bits = OpBitcast %u64 %xy
        %pointer = OpBitcast %global_u32 %p
        OpReturn
        OpFunctionEnd
    "#]]);
}

// cast/pointer-integer

#[test]
fn an_address_is_taken_of_a_pointer() {
    check(expect![[r#"
        OpCapability Addresses
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertPtrToU %u32 %n
        ;                         ^^ error[cast/pointer-integer]: `OpConvertPtrToU` needs a pointer here, and this is `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_address_becomes_a_pointer() {
    check(expect![[r#"
        OpCapability Addresses
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertUToPtr %f32 %n
        ;                    ^^^^ error[cast/pointer-integer]: `OpConvertUToPtr` needs a pointer here, and this is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_address_is_an_integer() {
    check(expect![[r#"
        OpCapability Addresses
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %x = OpUndef %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpConvertPtrToU %f32 %p
        ;                    ^^^^ error[cast/pointer-integer]: `OpConvertPtrToU` needs an integer here, and this is `%f32`
        %back = OpConvertUToPtr %global_f32 %x
        ;                                   ^^ error[cast/pointer-integer]: `OpConvertUToPtr` needs an integer here, and this is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn only_a_device_pointer_has_an_address_in_a_shader() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpCapability Int64
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u64 = OpTypeInt 64 0
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %address_f32 = OpTypePointer PhysicalStorageBuffer %f32
        %p = OpUndef %address_f32
        %shared = OpUndef %local_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %fine = OpConvertPtrToU %u64 %p
        %r = OpConvertPtrToU %u64 %shared
        ;                         ^^^^^^^ error[cast/pointer-integer]: a Workgroup pointer has no address under logical addressing
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_pointer_does_not_fit_a_narrow_integer() {
    check(expect![[r#"
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %to_u32 = OpTypePointer CrossWorkgroup %u32
        %p = OpUndef %to_u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %x = OpBitcast %u32 %p
        ;                   ^^ silent error[cast/bitcast]: `OpBitcast` keeps the number of bits, but a pointer has 64 and `%u32` has 32
        ;                   = note: `OpConvertPtrToU` and `OpConvertUToPtr` cut or extend an address
        %y = OpConvertPtrToU %u32 %p
        OpReturn
        OpFunctionEnd
    "#]]);
}
