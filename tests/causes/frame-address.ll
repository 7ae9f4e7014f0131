target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %r = call ptr @llvm.frameaddress.p0(i32 0) ; fault
  store ptr %r, ptr addrspace(1) %out
  ret void
}

declare ptr @llvm.frameaddress.p0(i32)
