target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global half zeroinitializer
@out = internal addrspace(10) global half zeroinitializer

define void @main() #0 {
  %x = load half, ptr addrspace(10) @x
  %r = call half @llvm.log10.f16(half %x) ; fault
  store half %r, ptr addrspace(10) @out
  ret void
}

declare half @llvm.log10.f16(half)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
