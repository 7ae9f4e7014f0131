target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i32 %x) {
  %r = alloca i32
  call spir_func void @_Z17__spirv_IAddCarryii(ptr sret(i32) %r, i32 %x, i32 %x) ; fault
  ret void
}

declare spir_func void @_Z17__spirv_IAddCarryii(ptr, i32, i32)
