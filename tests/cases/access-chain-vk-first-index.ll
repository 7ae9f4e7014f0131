target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Body = type { float, float }
@bodies = internal addrspace(10) global [8 x %Body] zeroinitializer
@energy = internal addrspace(3) global [8 x float] poison

define void @main() #0 {
entry:
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %own = getelementptr [8 x %Body], ptr addrspace(10) @bodies, i32 0, i32 %i
  %mass = getelementptr %Body, ptr addrspace(10) %own, i32 0, i32 1
  %peer = getelementptr %Body, ptr addrspace(10) %own, i32 %i, i32 1 ; fault
  %dst = getelementptr [8 x float], ptr addrspace(3) @energy, i32 0, i32 %i
  %m = load float, ptr addrspace(10) %mass
  %n = load float, ptr addrspace(10) %peer
  %e = fmul float %m, %n
  store float %e, ptr addrspace(3) %dst
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
