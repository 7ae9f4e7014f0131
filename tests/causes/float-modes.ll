target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  call void @llvm.reset.fpmode() ; fault
  ret void
}

declare void @llvm.reset.fpmode()
