target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i32 %op, ptr addrspace(1) %out) {
  %r = call spir_func i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 %op, i32 1) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z17__spirv_GroupIAddiii(i32, i32, i32)
