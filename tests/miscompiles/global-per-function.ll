; A global in address space 0 becomes a separate Function variable in each function.
; llc -O0. Input: a = i32 7.
target triple = "spirv64-unknown-unknown"

@g = internal global i32 5 ; fault

define internal spir_func i32 @get() noinline {
  %v = load i32, ptr @g
  ret i32 %v
}

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  store i32 %a, ptr @g
  %r = call spir_func i32 @get()
  store i32 %r, ptr addrspace(1) %out
  ret void
}
