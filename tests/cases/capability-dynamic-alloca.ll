target triple = "spirv64-unknown-unknown"

define spir_kernel void @window(ptr addrspace(1) %out, i32 %n) {
entry:
  %head = alloca [4 x i32], align 4
  %body = alloca i32, i32 %n, align 4 ; fault
  %tail = alloca i32, i32 1, align 4
  store volatile i32 1, ptr %head, align 4
  store volatile i32 2, ptr %body, align 4
  store volatile i32 3, ptr %tail, align 4
  %v = load volatile i32, ptr %body, align 4
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}
