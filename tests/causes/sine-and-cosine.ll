target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global float zeroinitializer
@out = internal addrspace(10) global float zeroinitializer

define void @main() #0 {
  %x = load float, ptr addrspace(10) @x
  %r = call { float, float } @llvm.sincos.f32(float %x) ; fault
  %sine = extractvalue { float, float } %r, 0
  store float %sine, ptr addrspace(10) @out
  ret void
}

declare { float, float } @llvm.sincos.f32(float)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
