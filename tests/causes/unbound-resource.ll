target triple = "spirv1.6-unknown-vulkan1.3-compute"

@s = external hidden addrspace(2) global target("spirv.Sampler") ; fault

define void @main() #0 {
  %v = load volatile target("spirv.Sampler"), ptr addrspace(2) @s
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
