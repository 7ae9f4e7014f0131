target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = external hidden addrspace(13) global i32 ; fault
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %v = load i32, ptr addrspace(13) @a
  store i32 %v, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
