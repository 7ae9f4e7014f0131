; RUN: llc -O0 --spirv-ext=+SPV_INTEL_bindless_images %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i32 %h) {
  %r = call spir_func target("spirv.Sampler") @_Z35__spirv_ConvertHandleToSamplerINTELi(i32 %h) ; fault
  ret void
}

declare spir_func target("spirv.Sampler") @_Z35__spirv_ConvertHandleToSamplerINTELi(i32)
