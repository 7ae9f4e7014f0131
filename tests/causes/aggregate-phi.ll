target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i1 %c, ptr addrspace(1) %p, ptr addrspace(1) %out) {
entry:
  br i1 %c, label %a, label %b
a:
  %v = load { i32, i32 }, ptr addrspace(1) %p
  br label %b
b:
  %r = phi { i32, i32 } [ %v, %a ], [ zeroinitializer, %entry ] ; fault
  %e = extractvalue { i32, i32 } %r, 0
  store i32 %e, ptr addrspace(1) %out
  ret void
}
