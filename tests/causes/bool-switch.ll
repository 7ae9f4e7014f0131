target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(i1 %x) {
  switch i1 %x, label %a [ i1 true, label %b ] ; fault
a:
  ret void
b:
  ret void
}
