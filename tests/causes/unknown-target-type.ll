target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %v = load target("spirv.Texture"), ptr addrspace(1) %p ; fault
  store target("spirv.Texture") %v, ptr addrspace(1) %out
  ret void
}
