target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i1 %a, i1 %b, ptr addrspace(1) %out) {
  %r = shl i1 %a, %b ; fault
  %z = zext i1 %r to i32
  store i32 %z, ptr addrspace(1) %out
  ret void
}
