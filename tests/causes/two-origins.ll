target triple = "spirv1.6-unknown-vulkan1.3-pixel"

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!spirv.ExecutionMode = !{!0} ; fault
!0 = !{ptr @main, i32 8}
