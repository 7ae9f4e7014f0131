; RUN: llc -O0 --spirv-ext=+SPV_INTEL_bfloat16_conversion %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(<2 x float> %x, ptr addrspace(1) %out) {
  %r = call spir_func i16 @_Z32intel_convert_bfloat16_as_ushortDv2_f(<2 x float> %x) ; fault
  store i16 %r, ptr addrspace(1) %out
  ret void
}

declare spir_func i16 @_Z32intel_convert_bfloat16_as_ushortDv2_f(<2 x float>)
