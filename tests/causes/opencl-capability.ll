; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl1.2
target triple = "spirv64v1.0-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %r = call spir_func i32 @_Z21work_group_reduce_addi(i32 1) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z21work_group_reduce_addi(i32)
