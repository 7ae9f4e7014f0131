target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global float zeroinitializer
@out = internal addrspace(10) global i1 zeroinitializer

define void @main() #0 {
  %x = load float, ptr addrspace(10) @x
  %r = fcmp ord float %x, 0.0 ; fault
  store i1 %r, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
