; A byte offset in a global's initializer is emitted as an element index: 4 bytes become 4 elements.
; llc -O0. Input: a = i32 0.
target triple = "spirv64-unknown-unknown"

@table = addrspace(1) constant [6 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14, i32 15]
@cursor = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4) ; fault

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %p = load ptr addrspace(1), ptr addrspace(1) @cursor
  %r = load i32, ptr addrspace(1) %p
  store i32 %r, ptr addrspace(1) %out
  ret void
}
