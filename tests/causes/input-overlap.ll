target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(7) global float, !spirv.Decorations !0
@b = external hidden addrspace(7) global float, !spirv.Decorations !5 ; fault

define void @main() #0 {
  %a = load volatile float, ptr addrspace(7) @a
  %b = load volatile float, ptr addrspace(7) @b
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
!5 = !{!6}
!6 = !{i32 30, i32 0}
