target triple = "spirv1.6-unknown-vulkan1.3-compute"

@v = internal addrspace(10) global <4 x float> zeroinitializer
@out = internal addrspace(10) global <2 x i32> zeroinitializer

define void @main() #0 {
  %r = load <2 x i32>, ptr addrspace(10) @v ; fault
  store <2 x i32> %r, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
