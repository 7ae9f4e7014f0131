target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(<4 x float> %x, ptr addrspace(1) %out) {
  %r = call <4 x float> @llvm.spv.reflect.v4f32(<4 x float> %x, <4 x float> %x) ; fault
  store <4 x float> %r, ptr addrspace(1) %out
  ret void
}

declare <4 x float> @llvm.spv.reflect.v4f32(<4 x float>, <4 x float>)
