target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %v = load <1 x i32>, ptr addrspace(1) %p ; fault
  %r = shufflevector <1 x i32> %v, <1 x i32> poison, <2 x i32> zeroinitializer
  store <2 x i32> %r, ptr addrspace(1) %out
  ret void
}
