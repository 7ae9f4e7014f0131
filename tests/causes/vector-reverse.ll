target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(<4 x i32> %a, ptr addrspace(1) %out) {
  %r = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %a) ; fault
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}

declare <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32>)
