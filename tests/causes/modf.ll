target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global float zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %a = load float, ptr addrspace(10) @a
  %r = call { float, float } @llvm.modf.f32(float %a) ; fault
  %first = extractvalue { float, float } %r, 0
  store float %first, ptr addrspace(10) @out
  ret void
}

declare { float, float } @llvm.modf.f32(float)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
