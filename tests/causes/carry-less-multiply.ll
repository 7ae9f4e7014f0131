target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %r = call i32 @llvm.clmul.i32(i32 %a, i32 %b) ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.clmul.i32(i32, i32)
