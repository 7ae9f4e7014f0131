target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %r = cmpxchg ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) null monotonic monotonic ; fault
  ret void
}
