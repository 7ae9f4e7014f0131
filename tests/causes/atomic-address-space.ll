target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global i32 0

define void @main() #0 {
  %r = atomicrmw add ptr addrspace(10) @a, i32 1 syncscope("device") monotonic ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
