target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %a, ptr addrspace(1) %out) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %a, metadata !"round.upward") ; fault
  store half %r, ptr addrspace(1) %out
  ret void
}

declare half @llvm.fptrunc.round.f16.f32(float, metadata)
