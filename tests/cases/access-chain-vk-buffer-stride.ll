target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Cell = type { i32, i32 }
@name = private unnamed_addr constant [5 x i8] c"grid\00"

define void @main() #0 {
entry:
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %h = call target("spirv.VulkanBuffer", [0 x %Cell], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %base = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %Cell], 12, 1) %h, i32 0)
  %key = getelementptr %Cell, ptr addrspace(11) %base, i32 0, i32 1
  %cell = getelementptr %Cell, ptr addrspace(11) %base, i32 %i ; fault
  %val = getelementptr %Cell, ptr addrspace(11) %cell, i32 0, i32 1
  %k = load i32, ptr addrspace(11) %key
  %n = add i32 %k, %i
  store i32 %n, ptr addrspace(11) %val
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
