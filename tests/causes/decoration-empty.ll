target triple = "spirv64-unknown-unknown"

@g = addrspace(1) global i32 0, !spirv.Decorations !0 ; fault

define spir_kernel void @kernel(ptr addrspace(1) %out) {
  store ptr addrspace(1) @g, ptr addrspace(1) %out
  ret void
}

!0 = !{!1}
!1 = !{}
