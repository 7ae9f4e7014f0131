; The first index of a GEP is dropped under logical addressing.
; llc -O0. Input: a = i32 0.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@g = internal addrspace(10) global [3 x {i32, i32}] [{i32, i32} {i32 10, i32 11}, {i32, i32} {i32 12, i32 13}, {i32, i32} {i32 14, i32 15}]

@name.a = private unnamed_addr constant [2 x i8] c"a\00"
@name.o = private unnamed_addr constant [2 x i8] c"o\00"

define void @main() #0 {
entry:
  %ha = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name.a)
  %pa = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %ha, i32 0)
  %ho = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @name.o)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %ho, i32 0)
  %a = load i32, ptr addrspace(11) %pa
  %i = and i32 %a, 1
  %e = getelementptr [3 x {i32, i32}], ptr addrspace(10) @g, i32 0, i32 %i
  %p = getelementptr {i32, i32}, ptr addrspace(10) %e, i32 1, i32 1 ; fault
  %r = load i32, ptr addrspace(10) %p
  store i32 %r, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
