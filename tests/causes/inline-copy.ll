target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  call void @llvm.memcpy.inline.p1.p1.i64(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 8, i1 false) ; fault
  ret void
}

declare void @llvm.memcpy.inline.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
