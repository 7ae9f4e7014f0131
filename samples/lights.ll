; A Vulkan compute shader that dims each light in a storage buffer.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Light = type { <4 x float>, float, i32 }

@name = private unnamed_addr constant [7 x i8] c"lights\00"
@dimming = internal addrspace(10) global float 0.5

define void @main() #0 {
entry:
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %lights = call target("spirv.VulkanBuffer", [0 x %Light], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %light = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %Light], 12, 1) %lights, i32 %i)
  %power = getelementptr inbounds %Light, ptr addrspace(11) %light, i32 0, i32 1
  %old = load float, ptr addrspace(11) %power, align 4
  %factor = load float, ptr addrspace(10) @dimming, align 4
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(11) %power, align 4
  ret void
}

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
