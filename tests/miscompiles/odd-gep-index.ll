; A negative GEP index of an odd width is zero-extended: -1 becomes 15.
; llc -O0. Input: a = i32 100,101,102,103,104,105,106,107,108,109,110,111,112,113,114,115,116,117,118,119.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %p = getelementptr i32, ptr addrspace(1) %pa, i64 2
  %q = getelementptr i32, ptr addrspace(1) %p, i4 -1 ; fault
  %r = load i32, ptr addrspace(1) %q
  store i32 %r, ptr addrspace(1) %out
  ret void
}
