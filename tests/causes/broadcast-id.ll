target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %r = call spir_func i32 @_Z20work_group_broadcastiff(i32 1, float %x, float %x) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z20work_group_broadcastiff(i32, float, float)
