target triple = "spirv1.6-unknown-vulkan1.3-compute"

%S = type <{ i32, i32, <3 x i32> }> ; fault
@name = private constant [2 x i8] c"B\00"

define void @main() #0 {
  %b = call target("spirv.VulkanBuffer", [0 x %S], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %S], 12, 1) %b, i32 0)
  %q = getelementptr %S, ptr addrspace(11) %p, i32 0, i32 1
  store i32 1, ptr addrspace(11) %q
  ret void
}

declare target("spirv.VulkanBuffer", [0 x %S], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %S], 12, 1), i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
