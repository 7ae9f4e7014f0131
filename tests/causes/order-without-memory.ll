target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  fence syncscope("workgroup") acq_rel ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
