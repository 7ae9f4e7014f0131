target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %r = call float @llvm.spv.ddx.f32(float %x) ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}

declare float @llvm.spv.ddx.f32(float)
