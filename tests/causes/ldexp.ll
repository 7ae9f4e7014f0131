target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %a, i32 %b, ptr addrspace(1) %out) {
  %r = call float @llvm.ldexp.f32.i32(float %a, i32 %b) ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}

declare float @llvm.ldexp.f32.i32(float, i32)
