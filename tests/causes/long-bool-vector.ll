target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global <4 x i32> zeroinitializer
@out = internal addrspace(10) global <2 x i32> zeroinitializer

define void @main() #0 {
  %x = load <4 x i32>, ptr addrspace(10) @x
  %b = bitcast <4 x i32> %x to <128 x i1> ; fault
  %r = shufflevector <128 x i1> %b, <128 x i1> poison, <2 x i32> <i32 0, i32 1>
  %z = zext <2 x i1> %r to <2 x i32>
  store <2 x i32> %z, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
