target triple = "spirv1.6-unknown-vulkan1.3-compute"

@step = internal addrspace(10) global float 0.5
@samples = internal addrspace(1) global [16 x float] zeroinitializer ; fault
@partial = internal addrspace(3) global [16 x float] poison

define void @main() #0 {
entry:
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %p = getelementptr [16 x float], ptr addrspace(1) @samples, i32 0, i32 %i
  %q = getelementptr [16 x float], ptr addrspace(3) @partial, i32 0, i32 %i
  %k = load float, ptr addrspace(10) @step
  %v = load float, ptr addrspace(1) %p
  %r = fmul float %v, %k
  store float %r, ptr addrspace(3) %q
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
