; llvm.minimum/maximum become fmin/fmax, which drop a NaN operand.
; llc -O0. Input: a = float nan; b = float 1.0.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load float, ptr addrspace(1) %pa
  %b = load float, ptr addrspace(1) %pb
  %r = call float @llvm.minimum.f32(float %a, float %b) ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}
