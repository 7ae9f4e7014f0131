target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p) {
  call spir_func void @_Z12retain_event11ocl_unknown(ptr addrspace(1) %p) ; fault
  ret void
}

declare spir_func void @_Z12retain_event11ocl_unknown(ptr addrspace(1))
