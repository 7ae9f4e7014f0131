target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"B\00"
@c = internal addrspace(10) global i1 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %c = load i1, ptr addrspace(10) @c
  %a = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %b = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %h = select i1 %c, target("spirv.VulkanBuffer", [0 x i32], 12, 1) %a, target("spirv.VulkanBuffer", [0 x i32], 12, 1) %b ; fault
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 0)
  %v = load i32, ptr addrspace(11) %p
  store i32 %v, ptr addrspace(10) @out
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
