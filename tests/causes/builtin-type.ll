target triple = "spirv1.6-unknown-vulkan1.3-compute"

@out = internal addrspace(10) global i64 zeroinitializer

define void @main() #0 {
  %r = call i64 @llvm.spv.thread.id.i64(i32 0) ; fault
  store i64 %r, ptr addrspace(10) @out
  ret void
}

declare i64 @llvm.spv.thread.id.i64(i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
