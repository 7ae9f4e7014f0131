target triple = "spirv64-unknown-unknown"

define internal spir_func void @fill(ptr addrspace(1) %p, i32 %v) {
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}

define spir_kernel void @clear_one(ptr addrspace(1) %p) {
  call spir_func void @fill(ptr addrspace(1) %p, i32 0)
  ret void
}

define spir_kernel void @prepare(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
  call spir_func void @fill(ptr addrspace(1) %a, i32 1)
  call spir_kernel void @clear_one(ptr addrspace(1) %b) ; fault
  call spir_func void @fill(ptr addrspace(1) %c, i32 2)
  ret void
}
