target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(7) global float 1.0 ; fault
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %v = load float, ptr addrspace(7) @a
  store float %v, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
