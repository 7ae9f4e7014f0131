; A module declares each feature that it uses. Some are only in extensions.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @total(ptr addrspace(1) %sum, double %x) {
entry:
  %narrow = fptrunc double %x to float
  %old = atomicrmw fadd ptr addrspace(1) %sum, float %narrow monotonic ; fault
  ret void
}
