target triple = "spirv1.5-unknown-vulkan1.2-compute"

define void @main() #0 {
  call void @llvm.spv.discard() ; fault
  unreachable
}

declare void @llvm.spv.discard()

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
