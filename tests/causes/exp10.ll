target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %a, ptr addrspace(1) %out) {
  %r = call float @llvm.exp10.f32(float %a) ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}

declare float @llvm.exp10.f32(float)
