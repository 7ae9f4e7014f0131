target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(8) global float, !spirv.Decorations !0
@b = external hidden addrspace(8) global float, !spirv.Decorations !5 ; fault

define void @main() #0 {
  store float zeroinitializer, ptr addrspace(8) @a
  store float zeroinitializer, ptr addrspace(8) @b
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
!5 = !{!6}
!6 = !{i32 30, i32 0}
