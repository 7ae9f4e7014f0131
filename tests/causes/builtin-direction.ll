target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@a = external hidden addrspace(7) global <4 x float>, !spirv.Decorations !0

define void @main() #0 {
  %a = load volatile <4 x float>, ptr addrspace(7) @a ; fault
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!1}
!1 = !{i32 11, i32 0}
