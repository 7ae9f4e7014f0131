target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  call spir_func void @helper() ; fault
  ret void
}

declare spir_func void @helper()

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
