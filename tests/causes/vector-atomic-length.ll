; RUN: llc -O0 --spirv-ext=+SPV_NV_shader_atomic_fp16_vector %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, <3 x half> %x) {
  %r = call spir_func <3 x half> @_Z21__spirv_AtomicFAddEXT(ptr addrspace(1) %p, i32 1, i32 0, <3 x half> %x) ; fault
  ret void
}

declare spir_func <3 x half> @_Z21__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, <3 x half>)
