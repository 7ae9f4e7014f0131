target triple = "spirv64-unknown-unknown"

declare spir_func void @flush_queue(i32)

define spir_kernel void @handoff(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
entry:
  store i32 11, ptr addrspace(1) %data, align 4
  call spir_func void @flush_queue(i32 0)
  call void asm sideeffect "", "~{memory}"() ; fault
  store i32 1, ptr addrspace(1) %flag, align 4
  call spir_func void @flush_queue(i32 1)
  ret void
}
