; A store of i24 writes four bytes.
; llc -O0. Input: a = i32 0x345678.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %m = and i32 %a, 16777215
  %x = trunc i32 %m to i24
  store i24 %x, ptr addrspace(1) %out, align 4 ; fault
  ret void
}
