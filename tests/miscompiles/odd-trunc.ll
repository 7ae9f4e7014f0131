; trunc to an odd width is widened and the high bits are not cleared.
; llc -O0. Input: a = i32 0x12345678.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %x = trunc i32 %a to i24 ; fault
  %r = zext i24 %x to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}
