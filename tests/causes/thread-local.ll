target triple = "spirv64-unknown-unknown"

@g = thread_local addrspace(1) global i32 0

define spir_kernel void @kernel() {
  %p = call ptr addrspace(1) @llvm.threadlocal.address.p1(ptr addrspace(1) @g) ; fault
  store i32 0, ptr addrspace(1) %p
  ret void
}

declare ptr addrspace(1) @llvm.threadlocal.address.p1(ptr addrspace(1))
