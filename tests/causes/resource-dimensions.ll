target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"B\00"
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %b = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %n = call i32 @llvm.spv.resource.getdimensions.x(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %b) ; fault
  store i32 %n, ptr addrspace(10) @out
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.resource.getdimensions.x(target("spirv.VulkanBuffer", [0 x i32], 12, 1))

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
