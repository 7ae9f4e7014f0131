target triple = "spirv1.6-unknown-vulkan1.3-compute"

@o = external hidden addrspace(8) global i32, !spirv.Decorations !0

define void @main() #0 {
  store i32 1, ptr addrspace(8) @o ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
