; Some functions are never defined. The backend knows them by their mangled names.
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4sqrtf(float)
declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @roots(ptr addrspace(1) %out, float %x) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 1)
  %root = call spir_func float @_Z4sqrtf(float %x)
  call spir_func void @_Z7barrierj(i32 1)
  %slot = getelementptr float, ptr addrspace(1) %out, i64 %i
  store float %root, ptr addrspace(1) %slot, align 4
  ret void
}
