target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr %p, ptr addrspace(1) %out) {
  %v = va_arg ptr %p, i32 ; fault
  store i32 %v, ptr addrspace(1) %out
  ret void
}
