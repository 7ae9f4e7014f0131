target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %a, i64 %b, ptr addrspace(1) %out) {
  %r = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %a, i64 %b) ; fault
  store ptr addrspace(1) %r, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1), i64)
