; RUN: llc -O0 --spirv-ext=+SPV_KHR_shader_clock %s -o - -filetype=obj | spirv-val --target-env opencl2.2
target triple = "spirv64v1.2-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %r = call spir_func i64 @_Z20__spirv_ReadClockKHRi(i32 0) ; fault
  store i64 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z20__spirv_ReadClockKHRi(i32)
