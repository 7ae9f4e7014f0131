target triple = "spirv1.6-unknown-vulkan1.3-compute"

@i = internal addrspace(10) global i32 zeroinitializer
@x = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %i = load i32, ptr addrspace(10) @i
  %x = load i32, ptr addrspace(10) @x
  %v = insertelement <6 x i32> zeroinitializer, i32 %x, i32 %i ; fault
  %r = extractelement <6 x i32> %v, i32 1
  store i32 %r, ptr addrspace(10) @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
