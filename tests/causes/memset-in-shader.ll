target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global [4 x i32] zeroinitializer

define void @main() #0 {
  call void @llvm.memset.p10.i32(ptr addrspace(10) @a, i8 0, i32 16, i1 false) ; fault
  ret void
}

declare void @llvm.memset.p10.i32(ptr addrspace(10), i8, i32, i1)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
