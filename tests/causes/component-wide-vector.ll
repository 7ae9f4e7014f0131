target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@a = external hidden addrspace(7) global <3 x double>, !spirv.Decorations !0 ; fault

define void @main() #0 {
  %a = load volatile <3 x double>, ptr addrspace(7) @a
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!1, !2}
!1 = !{i32 30, i32 0}
!2 = !{i32 31, i32 0}
