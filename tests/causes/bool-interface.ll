target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@a = external hidden addrspace(7) global i1, !spirv.Decorations !0 ; fault

define void @main() #0 {
  %a = load volatile i1, ptr addrspace(7) @a
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
