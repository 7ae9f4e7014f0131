; An alloca in a loop becomes one OpVariable, so the objects of different iterations are the same.
; llc -O0. Input: a = i32 7.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %first = alloca i32
  store i32 0, ptr %first
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %prev = phi ptr [ %first, %entry ], [ %cell, %loop ]
  %cell = alloca i32 ; fault
  %v = add i32 %a, %i
  store i32 %v, ptr %cell
  %j = add i32 %i, 1
  %t = icmp ult i32 %j, 2
  br i1 %t, label %loop, label %end
end:
  %r = load i32, ptr %prev
  store i32 %r, ptr addrspace(1) %out
  ret void
}
