target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@a = external hidden addrspace(8) global <4 x float>, !spirv.Decorations !0
@b = external hidden addrspace(8) global <4 x float>, !spirv.Decorations !5 ; fault

define void @main() #0 {
  store <4 x float> zeroinitializer, ptr addrspace(8) @a
  store <4 x float> zeroinitializer, ptr addrspace(8) @b
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!1}
!1 = !{i32 11, i32 0}
!5 = !{!6}
!6 = !{i32 11, i32 0}
