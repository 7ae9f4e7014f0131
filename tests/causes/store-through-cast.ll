target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %a = alloca [4 x <2 x float>]
  store <2 x float> zeroinitializer, ptr %a ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
