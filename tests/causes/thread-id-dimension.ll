target triple = "spirv1.6-unknown-vulkan1.3-compute"

@i = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %i = load i32, ptr addrspace(10) @i
  %r = call i32 @llvm.spv.thread.id.i32(i32 %i) ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.spv.thread.id.i32(i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
