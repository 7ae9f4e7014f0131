target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %r = call spir_func i32 @_Z14work_group_allf(float %x) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z14work_group_allf(float)
