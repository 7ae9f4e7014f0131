target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global <4 x float> zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %x = load <4 x float>, ptr addrspace(10) @x
  %v = shufflevector <4 x float> %x, <4 x float> %x, <9 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0>
  %r = call <9 x float> @llvm.sqrt.v9f32(<9 x float> %v) ; fault
  %e = extractelement <9 x float> %r, i32 4
  store float %e, ptr addrspace(10) @out
  ret void
}

declare <9 x float> @llvm.sqrt.v9f32(<9 x float>)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
