target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  %t = call token @llvm.call.preallocated.setup(i32 0) ; fault
  ret void
}

declare token @llvm.call.preallocated.setup(i32)
