target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, <2 x float> %x) {
  %r = atomicrmw fadd ptr addrspace(1) %p, <2 x float> %x monotonic ; fault
  ret void
}
