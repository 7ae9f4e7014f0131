target triple = "spirv1.6-unknown-vulkan1.3-compute"

@h = internal global target("spirv.VulkanBuffer", [0 x i32], 12, 1) poison ; fault
@name = private constant [2 x i8] c"B\00"

define void @main() #0 {
  %b = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  store target("spirv.VulkanBuffer", [0 x i32], 12, 1) %b, ptr @h
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
