; RUN: llc -O0 --spirv-ext=+SPV_KHR_uniform_group_instructions %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i32 %op, ptr addrspace(1) %out) {
  %r = call spir_func i32 @_Z20__spirv_GroupIMulKHRiii(i32 2, i32 %op, i32 1) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z20__spirv_GroupIMulKHRiii(i32, i32, i32)
