target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(8) global float, !spirv.Decorations !0

define void @main() #0 {
  store float zeroinitializer, ptr addrspace(8) @a ; fault
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 11, i32 22}
