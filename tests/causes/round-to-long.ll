target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %a, ptr addrspace(1) %out) {
  %r = call i64 @llvm.lrint.i64.f32(float %a) ; fault
  store i64 %r, ptr addrspace(1) %out
  ret void
}

declare i64 @llvm.lrint.i64.f32(float)
