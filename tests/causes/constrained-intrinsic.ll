target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %a, ptr addrspace(1) %out) {
  %r = call float @llvm.experimental.constrained.sin.f32(float %a, metadata !"round.dynamic", metadata !"fpexcept.strict") ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}

declare float @llvm.experimental.constrained.sin.f32(float, metadata, metadata)
