target triple = "spirv1.6-unknown-vulkan1.3-compute"

declare hidden spir_func i32 @helper(i32)
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %r = call spir_func i32 @helper(i32 1) ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
