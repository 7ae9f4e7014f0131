target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr %a, ptr %b) {
  call void @llvm.va_copy.p0(ptr %a, ptr %b) ; fault
  ret void
}

declare void @llvm.va_copy.p0(ptr, ptr)
