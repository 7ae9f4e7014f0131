target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %a, float %b, ptr addrspace(1) %out) {
  %r = call float @llvm.maximumnum.f32(float %a, float %b) ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}

declare float @llvm.maximumnum.f32(float, float)
