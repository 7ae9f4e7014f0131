target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i1 %a, i1 %b, ptr addrspace(1) %out) {
  %r = call i1 @llvm.smax.i1(i1 %a, i1 %b) ; fault
  store i1 %r, ptr addrspace(1) %out
  ret void
}

declare i1 @llvm.smax.i1(i1, i1)
