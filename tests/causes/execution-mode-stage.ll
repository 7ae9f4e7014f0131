target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }

!spirv.ExecutionMode = !{!0} ; fault
!0 = !{ptr @main, i32 9}
