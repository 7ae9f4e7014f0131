; RUN: llc -O0 --spirv-ext=+SPV_INTEL_bindless_images %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i64 %h, ptr addrspace(1) %out) {
  %r = call spir_func i32 @_Z33__spirv_ConvertHandleToImageINTELl(i64 %h) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z33__spirv_ConvertHandleToImageINTELl(i64)
