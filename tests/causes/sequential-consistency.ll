target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(3) global i32 undef

define void @main() #0 {
  %r = atomicrmw add ptr addrspace(3) @a, i32 1 syncscope("workgroup") seq_cst ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
