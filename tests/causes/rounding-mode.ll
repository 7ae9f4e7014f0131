target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  %r = call i32 @llvm.get.rounding() ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.get.rounding()
