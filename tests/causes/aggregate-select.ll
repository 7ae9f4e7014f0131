target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i1 %c, ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %a = load { i32, i32 }, ptr addrspace(1) %p
  %r = select i1 %c, { i32, i32 } %a, { i32, i32 } zeroinitializer ; fault
  %e = extractvalue { i32, i32 } %r, 0
  store i32 %e, ptr addrspace(1) %out
  ret void
}
