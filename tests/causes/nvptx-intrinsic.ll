target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  call void @llvm.nvvm.bar.warp.sync(i32 1) ; fault
  ret void
}

declare void @llvm.nvvm.bar.warp.sync(i32)
