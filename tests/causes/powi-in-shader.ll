target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global float zeroinitializer
@b = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %a = load float, ptr addrspace(10) @a
  %b = load i32, ptr addrspace(10) @b
  %r = call float @llvm.powi.f32.i32(float %a, i32 %b) ; fault
  store float %r, ptr addrspace(10) @out
  ret void
}

declare float @llvm.powi.f32.i32(float, i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
