target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i32 %x) {
  call spir_func void @_Z17__spirv_IAddCarryiii(i32 %x, i32 %x, i32 %x) ; fault
  ret void
}

declare spir_func void @_Z17__spirv_IAddCarryiii(i32, i32, i32)
