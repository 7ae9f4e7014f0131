; RUN: llc -O0 --spirv-ext=+SPV_KHR_float_controls2 %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %r = fadd float %x, %x
  store float %r, ptr addrspace(1) %out
  ret void
}

!spirv.ExecutionMode = !{!0} ; fault
!0 = !{ptr @kernel, i32 4461, i32 8}
