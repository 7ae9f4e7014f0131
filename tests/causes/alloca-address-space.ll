target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  %a = alloca i32, addrspace(3) ; fault
  store i32 0, ptr addrspace(3) %a
  ret void
}
