; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl2.2
target triple = "spirv64v1.2-unknown-unknown"

define spir_kernel void @kernel() {
  ret void
}

!spirv.MemoryModel = !{!0} ; fault
!0 = !{i32 0, i32 2}
