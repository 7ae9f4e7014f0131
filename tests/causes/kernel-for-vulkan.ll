; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env vulkan1.3
target triple = "spirv64-unknown-unknown" ; fault

define spir_kernel void @kernel() {
  ret void
}
