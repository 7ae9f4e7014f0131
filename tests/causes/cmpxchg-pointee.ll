target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(3) global i32 undef

define void @main() #0 {
  %r = cmpxchg ptr addrspace(3) @a, i32 0, i32 1 syncscope("workgroup") monotonic monotonic ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
