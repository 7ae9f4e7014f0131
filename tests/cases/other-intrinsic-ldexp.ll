target triple = "spirv64-unknown-unknown"

define spir_kernel void @rescale(ptr addrspace(1) %out, float %x, i32 %e) {
entry:
  %a = call float @llvm.fabs.f32(float %x)
  %b = call float @llvm.exp2.f32(float %a)
  %c = call float @llvm.ldexp.f32.i32(float %b, i32 %e) ; fault
  %d = call float @llvm.sqrt.f32(float %c)
  store float %d, ptr addrspace(1) %out, align 4
  ret void
}
