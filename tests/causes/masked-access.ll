target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %a, <4 x i1> %b, <4 x i32> %c, ptr addrspace(1) %out) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %a, <4 x i1> %b, <4 x i32> %c) ; fault
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}

declare <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1), <4 x i1>, <4 x i32>)
