target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global <4 x float> zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %x = load <4 x float>, ptr addrspace(10) @x
  %v = shufflevector <4 x float> %x, <4 x float> %x, <6 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>
  %r = call <6 x float> @llvm.sqrt.v6f32(<6 x float> %v) ; fault
  %e = extractelement <6 x float> %r, i32 4
  store float %e, ptr addrspace(10) @out
  ret void
}

declare <6 x float> @llvm.sqrt.v6f32(<6 x float>)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
