target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@x = internal addrspace(10) global float zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %x = load float, ptr addrspace(10) @x
  %r = call float @llvm.spv.ddx.f32(float %x) ; fault
  store float %r, ptr addrspace(10) @out
  ret void
}

declare float @llvm.spv.ddx.f32(float)

attributes #0 = { "hlsl.shader"="vertex" }
