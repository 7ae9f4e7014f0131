target triple = "spirv1.6-unknown-vulkan1.3-compute"

@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %a = alloca { target("spirv.VulkanBuffer", [0 x i32], 12, 1) }
  %v = load float, ptr %a ; fault
  store float %v, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
