; uadd.with.overflow of an odd width reports the carry of the wider type.
; llc -O0. Input: a = i32 0xffffff.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name.a = private unnamed_addr constant [2 x i8] c"a\00"
@name.o = private unnamed_addr constant [2 x i8] c"o\00"

define void @main() #0 {
entry:
  %ha = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name.a)
  %pa = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %ha, i32 0)
  %ho = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @name.o)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %ho, i32 0)
  %a = load i32, ptr addrspace(11) %pa
  %m = and i32 %a, 16777215
  %x = trunc i32 %m to i24
  %s = call {i24, i1} @llvm.uadd.with.overflow.i24(i24 %x, i24 1) ; fault
  %t = extractvalue {i24, i1} %s, 1
  %r = zext i1 %t to i32
  store i32 %r, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
