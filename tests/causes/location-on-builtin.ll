target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(7) global <4 x float>, !spirv.Decorations !0 ; fault

define void @main() #0 {
  %a = load volatile <4 x float>, ptr addrspace(7) @a
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1, !2}
!1 = !{i32 11, i32 15}
!2 = !{i32 30, i32 0}
