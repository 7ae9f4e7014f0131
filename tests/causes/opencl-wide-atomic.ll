; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl2.2
target triple = "spirv64v1.2-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p) {
  %r = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic ; fault
  ret void
}
