target triple = "spirv64-unknown-unknown"

define internal spir_func i32 @blend(i32 %a, i32 %b) {
  %r = xor i32 %a, %b
  ret i32 %r
}

define spir_kernel void @hash(ptr addrspace(1) %out, i32 %x, i64 %y) {
entry:
  %t = trunc i64 %y to i32
  %0 = call spir_func i32 @blend(i32 %x, i32 17)
  %1 = call spir_func i32 @blend(i32 %0, i64 %y) ; fault
  %2 = call spir_func i32 @blend(i32 %1, i32 %t)
  store i32 %2, ptr addrspace(1) %out, align 4
  ret void
}
