target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @entry(i32 %x) #0 { ; fault
  ret void
}

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
