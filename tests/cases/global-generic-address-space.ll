target triple = "spirv64-unknown-unknown"

@start = addrspace(1) global i32 0, align 4
@cursor = addrspace(4) global i32 0, align 4 ; fault
@stride = addrspace(2) constant i32 4, align 4

define spir_kernel void @advance() {
entry:
  %s = load i32, ptr addrspace(1) @start, align 4
  %d = load i32, ptr addrspace(2) @stride, align 4
  %n = add i32 %s, %d
  store i32 %n, ptr addrspace(4) @cursor, align 4
  ret void
}
