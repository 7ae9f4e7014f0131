target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %r = atomicrmw xchg ptr addrspace(1) %p, ptr addrspace(1) %q monotonic ; fault
  ret void
}
