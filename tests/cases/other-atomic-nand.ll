target triple = "spirv64-unknown-unknown"

define spir_kernel void @gates(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %m) {
entry:
  %x = atomicrmw and ptr addrspace(1) %a, i32 %m monotonic
  %y = atomicrmw nand ptr addrspace(1) %b, i32 %x monotonic ; fault
  %z = atomicrmw xor ptr addrspace(1) %c, i32 %y monotonic
  store i32 %z, ptr addrspace(1) %a, align 4
  ret void
}
