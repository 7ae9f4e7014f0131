target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %a = alloca target("spirv.SampledImage", float, 1, 2, 0, 0, 2, 3) ; fault
  %v = load volatile target("spirv.SampledImage", float, 1, 2, 0, 0, 2, 3), ptr %a
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
