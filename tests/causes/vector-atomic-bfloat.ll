; RUN: llc -O0 --spirv-ext=+SPV_NV_shader_atomic_fp16_vector,+SPV_KHR_bfloat16 %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, <2 x bfloat> %x) {
  %r = atomicrmw fadd ptr addrspace(1) %p, <2 x bfloat> %x monotonic ; fault
  ret void
}
