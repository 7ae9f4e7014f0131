; A byte offset into an array of 3-vectors is divided by 12 instead of the stride of 16.
; llc -O0. Input: a = i32 0.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@g = internal addrspace(10) global [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>]

@name.a = private unnamed_addr constant [2 x i8] c"a\00"
@name.o = private unnamed_addr constant [2 x i8] c"o\00"

define void @main() #0 {
entry:
  %ha = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name.a)
  %pa = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %ha, i32 0)
  %ho = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @name.o)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %ho, i32 0)
  %a = load i32, ptr addrspace(11) %pa
  %p = getelementptr i8, ptr addrspace(10) @g, i32 16 ; fault
  %v = load i32, ptr addrspace(10) %p
  %r = add i32 %v, %a
  store i32 %r, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
