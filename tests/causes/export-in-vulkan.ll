target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = addrspace(10) global i32 0 ; fault

define void @main() #0 {
  store i32 1, ptr addrspace(10) @a
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
