; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl2.2
target triple = "spirv64v1.2-unknown-unknown"

define spir_kernel void @kernel(target("spirv.Image", void, 1, 0, 0, 0, 1, 0, 0) %i) { ; fault
  ret void
}
