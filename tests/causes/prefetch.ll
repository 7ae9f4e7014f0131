target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %a) {
  call void @llvm.prefetch.p1(ptr addrspace(1) %a, i32 0, i32 0, i32 1) ; fault
  ret void
}

declare void @llvm.prefetch.p1(ptr addrspace(1), i32, i32, i32)
