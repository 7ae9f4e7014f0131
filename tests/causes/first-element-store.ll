target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global [4 x i32] zeroinitializer

define void @main() #0 {
  store i32 1, ptr addrspace(10) @a ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
