; sext from an odd width takes the sign from the wider type.
; llc -O0. Input: a = i32 0x800000.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %m = and i32 %a, 16777215
  %x = trunc i32 %m to i24
  %r = sext i24 %x to i32 ; fault
  store i32 %r, ptr addrspace(1) %out
  ret void
}
