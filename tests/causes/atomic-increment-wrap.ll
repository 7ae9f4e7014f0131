target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p) {
  %r = atomicrmw uinc_wrap ptr addrspace(1) %p, i32 1 monotonic ; fault
  ret void
}
