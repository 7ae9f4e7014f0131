target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %x = load i32, ptr addrspace(10) @x
  %r = call i32 @llvm.spv.dot4add.i8packed(i32 %x, i32 %x, i32 %x) ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.spv.dot4add.i8packed(i32, i32, i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
