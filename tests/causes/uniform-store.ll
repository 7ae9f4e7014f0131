target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"B\00"

define void @main() #0 {
  %b = call target("spirv.VulkanBuffer", { i32 }, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(12) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", { i32 }, 2, 0) %b, i32 0)
  store i32 1, ptr addrspace(12) %p ; fault
  ret void
}

declare target("spirv.VulkanBuffer", { i32 }, 2, 0) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(12) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", { i32 }, 2, 0), i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
