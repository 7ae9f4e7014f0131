target triple = "spirv1.6-unknown-vulkan1.3-compute"

%L = type <{ float }>
@cb = global target("spirv.VulkanBuffer", %L, 2, 0) poison
@m = external hidden addrspace(12) global float
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %v = load float, ptr addrspace(12) @m
  store float %v, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0} ; fault
!0 = !{ptr @cb, ptr addrspace(12) @m}
