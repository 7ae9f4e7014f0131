target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(7) global <4 x float>, !spirv.Decorations !0
@b = external hidden addrspace(7) global <4 x float>, !spirv.Decorations !5 ; fault

define void @main() #0 {
  %a = load volatile <4 x float>, ptr addrspace(7) @a
  %b = load volatile <4 x float>, ptr addrspace(7) @b
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 11, i32 15}
!5 = !{!6}
!6 = !{i32 11, i32 15}
