target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %n = call i32 @llvm.amdgcn.workitem.id.x() ; fault
  store i32 %n, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
