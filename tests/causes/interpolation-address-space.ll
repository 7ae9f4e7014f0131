target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = internal addrspace(10) global float zeroinitializer, !spirv.Decorations !0 ; fault

define void @main() #0 {
  store float zeroinitializer, ptr addrspace(10) @a
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 14}
