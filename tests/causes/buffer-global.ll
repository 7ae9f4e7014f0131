target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = external hidden addrspace(11) global i32 ; fault

define void @main() #0 {
  store i32 2, ptr addrspace(11) @a
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
