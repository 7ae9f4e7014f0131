target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p) {
  %r = atomicrmw fminimum ptr addrspace(1) %p, float 1.0 monotonic ; fault
  ret void
}
