; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl2.2
target triple = "spirv64-unknown-unknown" ; fault

define spir_kernel void @kernel() {
  ret void
}
