target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, <2 x i64> %i) {
  %r = getelementptr i32, ptr addrspace(1) %p, <2 x i64> %i ; fault
  %q = extractelement <2 x ptr addrspace(1)> %r, i32 0
  store i32 0, ptr addrspace(1) %q
  ret void
}
