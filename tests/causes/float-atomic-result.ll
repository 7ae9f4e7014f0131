; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p) {
  %r = call spir_func i32 @_Z21__spirv_AtomicFAddEXTPU3AS1iiii(ptr addrspace(1) %p, i32 1, i32 0, i32 1) ; fault
  ret void
}

declare spir_func i32 @_Z21__spirv_AtomicFAddEXTPU3AS1iiii(ptr addrspace(1), i32, i32, i32)
