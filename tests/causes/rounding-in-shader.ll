target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global float zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %x = load float, ptr addrspace(10) @x
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.strict") ; fault
  store float %r, ptr addrspace(10) @out
  ret void
}

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
