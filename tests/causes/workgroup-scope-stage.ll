target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@name = private constant [2 x i8] c"B\00"

define void @main() #0 {
  %b = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %b, i32 0)
  %r = atomicrmw add ptr addrspace(11) %p, i32 1 syncscope("workgroup") monotonic ; fault
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)

attributes #0 = { "hlsl.shader"="pixel" }
