; a*b < 0 ? -c : c is combined to FaceForward(c, a, b), which has the arms the other way round.
; llc -O0. Input: a = float 1.0; b = float -2.0; c = float 3.0.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name.a = private unnamed_addr constant [2 x i8] c"a\00"
@name.b = private unnamed_addr constant [2 x i8] c"b\00"
@name.c = private unnamed_addr constant [2 x i8] c"c\00"
@name.o = private unnamed_addr constant [2 x i8] c"o\00"

define void @main() #0 {
entry:
  %ha = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name.a)
  %pa = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x float], 12, 1) %ha, i32 0)
  %hb = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name.b)
  %pb = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x float], 12, 1) %hb, i32 0)
  %hc = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @name.c)
  %pc = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x float], 12, 1) %hc, i32 0)
  %ho = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @name.o)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x float], 12, 1) %ho, i32 0)
  %a = load float, ptr addrspace(11) %pa
  %b = load float, ptr addrspace(11) %pb
  %c = load float, ptr addrspace(11) %pc
  %m = fmul float %a, %b
  %t = fcmp olt float %m, 0.0
  %n = fneg float %c
  %r = select i1 %t, float %n, float %c ; fault
  store float %r, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
