target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global i8 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %x = load i8, ptr addrspace(10) @x
  %r = call i32 @llvm.spv.firstbitlow.i8(i8 %x) ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.spv.firstbitlow.i8(i8)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
