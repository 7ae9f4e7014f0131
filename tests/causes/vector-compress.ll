target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(<4 x i32> %a, <4 x i1> %b, <4 x i32> %c, ptr addrspace(1) %out) {
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> %b, <4 x i32> %c) ; fault
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}

declare <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32>, <4 x i1>, <4 x i32>)
