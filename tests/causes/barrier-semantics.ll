target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  call void @llvm.spv.group.memory.barrier.with.group.sync() ; fault
  ret void
}

declare void @llvm.spv.group.memory.barrier.with.group.sync()

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
