target triple = "spirv1.6-unknown-vulkan1.3-compute"

@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %n = call i32 @llvm.dx.thread.id(i32 0) ; fault
  store i32 %n, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.dx.thread.id(i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
