; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl1.2
target triple = "spirv64v1.0-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p) {
  %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4) ; fault
  %r = atomicrmw add ptr addrspace(4) %g, i32 1 monotonic
  ret void
}
