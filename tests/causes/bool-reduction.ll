target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(<4 x i1> %a, ptr addrspace(1) %out) {
  %r = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %a) ; fault
  store i1 %r, ptr addrspace(1) %out
  ret void
}

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>)
