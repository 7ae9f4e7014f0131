target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %r = call i64 @llvm.readcyclecounter() ; fault
  store i64 %r, ptr addrspace(1) %out
  ret void
}

declare i64 @llvm.readcyclecounter()
