; sitofp of i1 true selects +1 instead of -1; clang -O2 makes this IR from (float)-(a<b).
; llc -O0. Input: a = i32 1; b = i32 2.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %b = load i32, ptr addrspace(1) %pb
  %t = icmp slt i32 %a, %b
  %r = sitofp i1 %t to float ; fault
  store float %r, ptr addrspace(1) %out
  ret void
}
